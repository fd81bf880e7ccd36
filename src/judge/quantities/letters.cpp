#include "quantities/letters.hpp"

#include <utf8proc.h>

#include <array>

#include "text/ascii.hpp"
#include "text/code_points.hpp"

namespace holdform::quantities {
namespace {

utf8proc_category_t category_at(char32_t code) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(code));
}

char32_t plain_mark(char32_t code) {
  if (text::within(code, 0x2010, 0x2015) || text::among(code, U"−﹣")) return '-';
  if (text::among(code, U"‘’´")) return '\'';
  if (text::among(code, U"⁄∕")) return '/';
  if (text::among(code, U"·⋅")) return U'·';
  if (text::among(code, U"▲△")) return U'▲';
  if (text::among(code, U"\u05F3\u0970")) return '.';  // They end an abbreviation.
  if (code == U'〜') return '~';
  if (code == U'،') return ';';
  return code == U'٪' ? '%' : code;
}

/// Each script's digits are in a row, from its zero on.
char32_t plain_digit(char32_t code) {
  char32_t before = 0;
  while (category_at(code - before - 1) == UTF8PROC_CATEGORY_ND) ++before;
  return '0' + before % 10;
}

}  // namespace

char32_t plain_letter(char32_t code) {
  if (code < 0x80) return static_cast<char32_t>(text::to_lower(static_cast<char>(code)));
  if (text::among(code, U"\u093Cʼ")) return 0;
  // From Devanagari on, marks are vowels, and Hangul would fall into its letters.
  if (code >= 0x900 && !text::within(code, 0x1E00, 0x1FFF)) return code;
  if (code == U'ı') return 'i';
  std::array<utf8proc_int32_t, 8> parts{};
  constexpr auto options = UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK;
  utf8proc_decompose_char(static_cast<utf8proc_int32_t>(code), parts.data(), parts.size(),
                          static_cast<utf8proc_option_t>(options), nullptr);
  return static_cast<char32_t>(parts[0]);
}

Character classify(char32_t code) {
  if (text::within(code, 0x3040, 0xD7FF) && code != U'・') {
    return {Class::syllable, code};
  }
  if (code == U'〇') return {Class::syllable, code};
  if (text::within(code, 0xFF01, 0xFF5E)) {
    // A wide comma mostly ends a clause or an item, so it is not taken for a plain one.
    if (code == U'，') return {Class::mark, code};
    const auto narrow = static_cast<char>(code - 0xFEE0);
    const auto plain = static_cast<char32_t>(text::to_lower(narrow));
    if (text::is_letter(narrow)) return {Class::letter, plain};
    return {text::is_digit(narrow) ? Class::digit : Class::mark, plain};
  }
  if (text::among(code, U"\u00A0\u2007\u2009\u200A\u202F")) return {Class::fixed_space};
  if (text::among(code, U"\x85\u2028\u2029")) return {Class::line_break};
  const utf8proc_category_t category = category_at(code);
  if (category == UTF8PROC_CATEGORY_ZS) return {Class::space};
  if (category == UTF8PROC_CATEGORY_CF) return {Class::invisible};
  if (category == UTF8PROC_CATEGORY_ND) return {Class::digit, plain_digit(code)};
  if (category == UTF8PROC_CATEGORY_SC) return {Class::mark, code == U'¢' ? code : '$'};
  if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_ME) {
    return {Class::mark, plain_mark(code)};
  }
  const char32_t letter = plain_letter(code);
  return {letter == 0 ? Class::invisible : Class::letter, letter};
}

std::size_t colour_code_size(std::string_view text) {
  constexpr std::size_t longest = 48;
  if (!text.starts_with("\x1b[")) return 0;
  const std::size_t last = text.substr(0, longest).find_first_not_of("0123456789;:", 2);
  return last != std::string_view::npos && (text[last] == 'm' || text[last] == 'K') ? last + 1 : 0;
}

}  // namespace holdform::quantities
