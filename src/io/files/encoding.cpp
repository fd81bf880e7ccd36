#include "files/encoding.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <stdexcept>
#include <utility>

#include "json/cursor.hpp"
#include "text/ascii.hpp"
#include "text/utf8.hpp"

namespace holdform::files {

namespace {

using namespace std::string_view_literals;

/// The first that fits counts.
constexpr std::pair<std::string_view, std::string_view> marked_encodings[] = {
    {byte_order_mark, "UTF-8"},
    {"\xFF\xFE\0\0"sv, "UTF-32LE"},
    {"\0\0\xFE\xFF"sv, "UTF-32BE"},
    {"\xFF\xFE", "UTF-16LE"},
    {"\xFE\xFF", "UTF-16BE"}};

/// Names as Python spells them. To iconv, a backslash in Shift JIS would be a yen sign.
constexpr std::pair<std::string_view, std::string_view> iconv_names[] = {
    {"utf8", "UTF-8"},       {"utf8sig", "UTF-8"},     {"utf16le", "UTF-16LE"},
    {"utf16be", "UTF-16BE"}, {"latin1", "ISO-8859-1"}, {"macroman", "MACINTOSH"},
    {"euckr", "EUC-KR"},     {"eucjp", "EUC-JP"},      {"shiftjis", "CP932"},
    {"sjis", "CP932"}};

std::string iconv_name(std::string_view encoding) {
  for (const auto& [spelling, name] : iconv_names) {
    if (json::same_name(encoding, spelling)) return std::string(name);
  }
  // Behind a slash come flags, such as the one that drops what cannot be read.
  return std::string(encoding.substr(0, encoding.find('/')));
}

}  // namespace

std::unique_ptr<Decoder> Decoder::open(std::string_view head, std::string_view encoding) {
  for (const auto& [mark, name] : marked_encodings) {
    if (!head.starts_with(mark)) continue;
    encoding = name;
    break;
  }
  if (encoding.empty() || iconv_name(encoding) == "UTF-8") return nullptr;
  return std::make_unique<Decoder>(encoding);
}

Decoder::Decoder(std::string_view encoding)
    : name_(encoding), state_(::iconv_open("UTF-8", iconv_name(encoding).c_str())) {
  if (reinterpret_cast<std::intptr_t>(state_) == -1) {
    throw std::invalid_argument("no encoding is named \"" + name_ + "\"; iconv -l lists them");
  }
}

Decoder::~Decoder() {
  ::iconv_close(state_);
}

void Decoder::append(std::string& text, std::string_view bytes, bool last) {
  unfinished_ += bytes;
  char* from = unfinished_.data();
  std::size_t left = unfinished_.size();
  const auto convert = [&](char** input) {
    std::array<char, 1 << 16> block;
    char* to = block.data();
    std::size_t room = block.size();
    const int fault = ::iconv(state_, input, &left, &to, &room) == std::size_t(-1) ? errno : 0;
    line_ += std::size_t(std::count(block.data(), to, '\n'));
    text.append(block.data(), to);
    return fault;
  };
  int fault = E2BIG;
  while (fault == E2BIG) fault = convert(&from);
  if (fault == EILSEQ || (last && left > 0)) {
    throw std::invalid_argument("line " + std::to_string(line_) + " is not " + name_ +
                                " text; the file is damaged, or has another encoding");
  }
  // Some encodings hold a letter back, in case an accent follows.
  if (last) convert(nullptr);
  unfinished_.erase(0, unfinished_.size() - left);
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::string decoded(std::string bytes, std::string_view encoding) {
  if (const auto decoder = Decoder::open(bytes, encoding)) {
    std::string text;
    decoder->append(text, bytes, true);
    bytes = std::move(text);
  }
  bytes.erase(0, bytes.size() - without_byte_order_mark(bytes).size());
  return bytes;
}

std::size_t well_formed_bytes(std::string_view text) {
  std::size_t at = 0;
  while (at < text.size()) {
    const std::size_t length =
        text::is_ascii(text[at]) ? 1 : text::sequence_length(text.substr(at));
    if (length == 0) break;
    at += length;
  }
  return at;
}

}  // namespace holdform::files
