#include "json/scan.hpp"

#include "text/utf8.hpp"

namespace holdform::json {
namespace {

/// The bytes of the character at `at`, or 0 if a run ends there.
std::size_t printable_bytes(std::string_view text, std::size_t at, char quote) {
  if (at == text.size()) return 0;
  const auto lead = static_cast<unsigned char>(text[at]);
  if (lead < 0x80) return lead < ' ' || lead == 0x7F || lead == '\\' || text[at] == quote ? 0 : 1;
  const std::size_t length = text::sequence_length(text.substr(at));
  const bool is_control =
      length == 2 && lead == 0xC2 && static_cast<unsigned char>(text[at + 1]) < 0xA0;
  return is_control ? 0 : length;
}

bool is_printable_chunk(const char* at, char quote) {
  const Chunk c = load_chunk(at);
  // As signed bytes, 0xC2 is -62 and 0xA0 is -96.
  const Chunk control = ((c & -32) == 0) | (c == 0x7F) | ((load_chunk(at - 1) == -62) & (c < -96));
  const Chunk syntax = (c == static_cast<signed char>(quote)) | (c == '\\');
  return first_lane(malformed_lanes(at) | control | syntax) == chunk_bytes;
}

}  // namespace

std::size_t printable_length(std::string_view text, char quote) {
  std::size_t at = 0;
  // A chunk is judged together with the three bytes before it.
  while (at < 3) {
    const std::size_t length = printable_bytes(text, at, quote);
    if (length == 0) return at;
    at += length;
  }
  while (at + chunk_bytes <= text.size() && is_printable_chunk(text.data() + at, quote)) {
    at += chunk_bytes;
  }
  // The last character may be only begun.
  --at;
  while (text::is_continuation(text[at])) --at;
  while (const std::size_t length = printable_bytes(text, at, quote)) at += length;
  return at;
}

}  // namespace holdform::json
