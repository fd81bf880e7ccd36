#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace holdform::text {

[[nodiscard]] inline bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80;
}

/// The bytes of the well-formed, non-ASCII UTF-8 sequence that opens `text`, or 0.
[[nodiscard]] inline std::size_t sequence_length(std::string_view text) {
  if (text.size() < 2 || !is_continuation(text[1])) return 0;
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto second = static_cast<unsigned char>(text[1]);
  if (lead < 0xE0) return lead >= 0xC2 ? 2 : 0;
  if (text.size() < 3 || !is_continuation(text[2])) return 0;
  if (lead < 0xF0)
    return (lead == 0xE0 && second < 0xA0) || (lead == 0xED && second > 0x9F) ? 0 : 3;
  if (text.size() < 4 || !is_continuation(text[3]) || lead > 0xF4) return 0;
  return (lead == 0xF0 && second < 0x90) || (lead == 0xF4 && second > 0x8F) ? 0 : 4;
}

/// Decodes the code point at `offset`, which is inside `text`, and moves past it. The text is
/// UTF-8, in which a lone surrogate may stand in its three-byte form.
inline char32_t next_code_point(std::string_view text, std::size_t& offset) {
  const auto lead = static_cast<unsigned char>(text[offset++]);
  if (lead < 0x80) return lead;
  int following = lead < 0xE0 ? 1 : (lead < 0xF0 ? 2 : 3);
  char32_t code = lead & (0x3FU >> following);
  for (; following > 0 && offset < text.size(); --following) {
    code = code << 6 | (static_cast<unsigned char>(text[offset++]) & 0x3FU);
  }
  return code;
}

/// Writes one to four bytes, and returns the place after them.
char* encode(char32_t code_point, char* out);

[[nodiscard]] std::size_t count_code_points(std::string_view text);

/// At most the first `count` code points of `text`.
[[nodiscard]] std::string_view first_code_points(std::string_view text, std::size_t count);

}  // namespace holdform::text
