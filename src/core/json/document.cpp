#include <algorithm>
#include <cstring>

#include "holdform/json.hpp"
#include "json/builder.hpp"
#include "text/utf8.hpp"

namespace holdform {

Position position_in(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  const std::size_t line_start = before.rfind('\n') + 1;  // npos + 1 is 0.
  return {std::size_t(std::count(before.begin(), before.end(), '\n')) + 1,
          text::count_code_points(before.substr(line_start)) + 1};
}

}  // namespace holdform

namespace holdform::json {
namespace {

std::string locate_and_describe(SyntaxError error, std::string_view text) {
  const Position position = position_in(text, error.offset);
  return "line " + std::to_string(position.line) + ", column " + std::to_string(position.column) +
         ": " + std::string(describe(error.fault));
}

}  // namespace

std::string_view describe(Fault fault) {
  switch (fault) {
    case Fault::unexpected_end: return "the text ends before the value does";
    case Fault::expected_value: return "expected a value";
    case Fault::expected_key: return "expected a key in double quotes";
    case Fault::expected_colon: return "expected a colon after the key";
    case Fault::expected_comma: return "expected a comma or a closing bracket";
    case Fault::trailing_text: return "more text follows the value";
    case Fault::bad_number: return "malformed number";
    case Fault::bad_escape: return "invalid escape; a backslash is written \\\\";
    case Fault::control_character: return "a line break or control character in a string";
    case Fault::bad_utf8: return "the text is not valid UTF-8";
    case Fault::too_deep: return "nested more than 512 levels deep";
    case Fault::too_large: return "more than 256 MiB, or 16 million values";
    case Fault::huge_exponent: return "an exponent of more than 15 digits";
  }
  return {};
}

ParseError::ParseError(SyntaxError error, std::string_view text)
    : std::runtime_error(locate_and_describe(error, text)), error_(error) {}

Document Document::parse(std::string_view text) {
  Document document;
  if (const auto error = document.read(text)) throw ParseError(*error, text);
  return document;
}

Document Document::copy_of(Value value) {
  Document document;
  Builder(document).copy(value);
  return document;
}

void Document::clear() {
  size_ = 0;
  text_used_ = 0;
  has_duplicate_keys_ = false;
  has_escape_before_letter_ = false;
  // The last block is the largest.
  if (text_blocks_.size() > 1) text_blocks_.erase(text_blocks_.begin(), text_blocks_.end() - 1);
}

void Document::reserve_nodes(std::size_t count) {
  if (count <= nodes_.capacity()) return;
  if (count > max_values) throw std::length_error(std::string(describe(Fault::too_large)));
  const std::size_t capacity = std::min(std::max(count, 2 * nodes_.capacity()), max_values);
  auto nodes = std::make_unique_for_overwrite<detail::Node[]>(capacity);
  if (size_ != 0) std::memcpy(nodes.get(), nodes_.data.get(), size_ * sizeof(detail::Node));
  nodes_ = {std::move(nodes), capacity};
}

char* Document::allocate_text(std::size_t bytes) {
  const std::size_t last = text_blocks_.empty() ? 0 : text_blocks_.back().capacity();
  if (text_blocks_.empty() || bytes > last - text_used_) {
    const std::size_t capacity = std::max({bytes, 2 * last, std::size_t{256}});
    text_blocks_.push_back({std::make_unique_for_overwrite<char[]>(capacity), capacity});
    text_used_ = 0;
  }
  char* const text = text_blocks_.back().data.get() + text_used_;
  text_used_ += bytes;
  return text;
}

}  // namespace holdform::json
