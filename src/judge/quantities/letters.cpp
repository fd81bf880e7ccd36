#include "quantities/letters.hpp"

#include <algorithm>
#include <iterator>

#include "text/ascii.hpp"

namespace holdform::quantities {
namespace {

#include "quantities/cldr/letters.inc"

constexpr bool within(char32_t code, char32_t first, char32_t last) {
  return code >= first && code <= last;
}

constexpr bool among(char32_t code, std::u32string_view codes) {
  return codes.find(code) != std::u32string_view::npos;
}

char32_t plain_mark(char32_t code) {
  if (within(code, 0x2010, 0x2015) || among(code, U"−﹣")) return '-';
  if (within(code, 0xA2, 0xA5) || within(code, 0x20A0, 0x20CF) || among(code, U"฿￡￥￦")) {
    return code == U'¢' ? code : '$';
  }
  if (among(code, U"‘’´")) return '\'';
  if (among(code, U"⁄∕")) return '/';
  if (among(code, U"·⋅")) return U'·';
  if (among(code, U"▲△")) return U'▲';
  if (code == U'〜') return '~';
  if (code == U'،') return ';';
  return code == U'٪' ? '%' : code;
}

bool is_mark(char32_t code) {
  return (code < 0xC0 && !among(code, U"ªº")) || within(code, 0x2000, 0x2BFF) ||
         within(code, 0x3001, 0x3020) || within(code, 0x66A, 0x66D) || code >= 0xFFE0 ||
         among(code, U"×÷،؛؟׳״־।฿﹣・");
}

}  // namespace

char32_t plain_letter(char32_t code) {
  if (code < 0x80) return static_cast<char32_t>(text::to_lower(static_cast<char>(code)));
  if (within(code, 0x300, 0x36F) || within(code, 0x64B, 0x652) || code == 0x93C) return 0;
  if (within(code, 0xC0, 0x4FF)) return plain_letters[code - 0xC0];
  return among(code, U"أإآ") ? U'ا' : code;
}

Character classify(char32_t code) {
  if (within(code, 0x3040, 0xD7FF) && code != U'・') {
    return {Class::syllable, code};
  }
  if (code == U'〇') return {Class::syllable, code};
  if (within(code, 0xFF01, 0xFF5E)) {
    // A wide comma mostly ends a clause or an item, so it is not taken for a plain one.
    if (code == U'，') return {Class::mark, code};
    const auto narrow = static_cast<char>(code - 0xFEE0);
    const auto plain = static_cast<char32_t>(text::to_lower(narrow));
    if (text::is_letter(narrow)) return {Class::letter, plain};
    return {text::is_digit(narrow) ? Class::digit : Class::mark, plain};
  }
  if (among(code, U"\u00A0\u2007\u2009\u200A\u202F")) return {Class::fixed_space};
  if (within(code, 0x2000, 0x2008) || code == 0x3000) return {Class::space};
  if (among(code, U"\x85\u2028\u2029")) return {Class::line_break};
  if (within(code, 0x200B, 0x200F) || within(code, 0x202A, 0x202E) ||
      within(code, 0x2060, 0x2069) || among(code, U"\u00AD\u061C\uFEFF")) {
    return {Class::invisible};
  }
  const auto* const after = std::ranges::upper_bound(script_zeros, code);
  if (after != std::begin(script_zeros) && code - after[-1] < 10) {
    return {Class::digit, '0' + code - after[-1]};
  }
  if (is_mark(code)) return {Class::mark, plain_mark(code)};
  const char32_t letter = plain_letter(code);
  return {letter == 0 ? Class::invisible : Class::letter, letter};
}

}  // namespace holdform::quantities
