#include "text/utf8.hpp"

namespace holdform::text {

char* encode(char32_t code_point, char* out) {
  if (code_point < 0x80) {
    *out++ = char(code_point);
    return out;
  }
  unsigned following = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  *out++ = char(0xFF80U >> following | code_point >> (6 * following));
  while (following-- > 0) *out++ = char(0x80U | (code_point >> (6 * following) & 0x3FU));
  return out;
}

std::size_t count_code_points(std::string_view text) {
  std::size_t count = 0;
  for (const char byte : text) count += is_continuation(byte) ? 0 : 1;
  return count;
}

std::string_view first_code_points(std::string_view text, std::size_t count) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_continuation(text[at]) && count-- == 0) return text.substr(0, at);
  }
  return text;
}

}  // namespace holdform::text
