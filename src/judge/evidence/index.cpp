#include "evidence/index.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "text/ascii.hpp"
#include "text/utf8.hpp"

namespace holdform::evidence {
namespace {

constexpr std::size_t block_bytes = 128;

/// JSON and Python can both hold a lone surrogate, and count it as one character.
bool starts_with_surrogate(std::string_view text) {
  return text.size() >= 3 && text[0] == '\xED' && text::is_continuation(text[1]) &&
         text::is_continuation(text[2]);
}

/// Moves `offset` to `end`, or past the character that crosses it.
void require_utf8(std::string_view text, std::size_t& offset, std::size_t end) {
  while (offset < end) {
    const std::string_view rest = text.substr(offset);
    std::size_t length = text::is_ascii(rest[0]) ? 1 : text::sequence_length(rest);
    if (length == 0 && starts_with_surrogate(rest)) length = 3;
    if (length == 0) {
      throw std::invalid_argument("the source is not UTF-8 at byte " + std::to_string(offset));
    }
    offset += length;
  }
}

}  // namespace

Index::Index(std::string text) : text_(std::move(text)) {
  const std::string_view all = text_;
  code_points_.reserve(all.size() / block_bytes + 1);
  std::size_t count = 0;
  std::size_t checked = 0;
  for (std::size_t start = 0; start <= all.size(); start += block_bytes) {
    code_points_.push_back(std::uint32_t(count));
    const std::string_view block = all.substr(start, block_bytes);
    char bits = 0;
    for (const char byte : block) bits = char(bits | byte);
    if (text::is_ascii(bits)) {
      count += block.size();
      checked = start + block.size();
    } else {
      count += text::count_code_points(block);
      require_utf8(all, checked, start + block.size());
    }
  }
  for (auto at = all.find('\f'); at != std::string_view::npos; at = all.find('\f', at + 1)) {
    form_feeds_.push_back(std::uint32_t(at));
  }
}

const Words& Index::words() const {
  std::call_once(words_read_, [this] { words_.emplace(text_); });
  return *words_;
}

const quantities::Index& Index::quantities() const {
  std::call_once(quantities_read_, [this] { quantities_.emplace(text_); });
  return *quantities_;
}

std::size_t Index::code_points_before(std::size_t offset) const {
  const std::size_t rest = offset % block_bytes;
  return code_points_[offset / block_bytes] +
         text::count_code_points(text().substr(offset - rest, rest));
}

std::size_t Index::page_at(std::size_t offset) const {
  if (form_feeds_.empty()) return 0;
  return 1 + std::size_t(std::ranges::lower_bound(form_feeds_, offset) - form_feeds_.begin());
}

}  // namespace holdform::evidence
