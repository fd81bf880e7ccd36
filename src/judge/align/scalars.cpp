#include "align/scalars.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "text/ascii.hpp"
#include "text/utf8.hpp"

namespace holdform::align {
namespace {

/// The sign, the significant digits and the power of ten.
std::string number_key(std::string_view written) {
  const std::size_t exponent_at = std::min(written.find_first_of("eE"), written.size());
  std::int64_t power =
      exponent_at < written.size() ? std::stoll(std::string(written.substr(exponent_at + 1))) : 0;
  std::string digits;
  bool is_fraction = false;
  for (const char c : written.substr(0, exponent_at)) {
    if (is_fraction) --power;
    if (c == '.') is_fraction = true;
    if (text::is_digit(c) && (c != '0' || !digits.empty())) digits += c;
  }
  for (; digits.ends_with('0'); ++power) digits.pop_back();
  if (digits.empty()) return "0";
  return (written.starts_with('-') ? "-" : "+") + digits + "e" + std::to_string(power);
}

bool is_digit_in_any_script(char32_t code) {
  return utf8proc_category(utf8proc_int32_t(code)) == UTF8PROC_CATEGORY_ND;
}

bool is_letter_in_any_script(char32_t code) {
  const utf8proc_category_t category = utf8proc_category(utf8proc_int32_t(code));
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ME;
}

/// What a typewriter has for a character that Unicode does not decompose to it, or nothing.
std::u32string_view typed_form(char32_t code) {
  const auto is_among = [&](std::u32string_view codes) { return codes.find(code) != codes.npos; };
  if (is_among(U"\t\n\v\f\r\u0085\u2028\u2029")) return U" ";
  if (code < 0x80) return {};
  if (is_among(U"‘’‚‹›ʼ´′\u05F3")) return U"'";
  if (is_among(U"“”„«»″「」\u05F4")) return U"\"";
  if (code == U'−' || utf8proc_category(utf8proc_int32_t(code)) == UTF8PROC_CATEGORY_PD)
    return U"-";
  if (code == U'。') return U". ";
  if (is_among(U"、\u060C")) return U", ";
  if (code == U'⁄') return U"/";
  // Turkish has two letters i, whose capitals other languages do not tell apart.
  return is_among(U"ıİ") ? U"i" : U"";
}

/// Decomposed, in one letter case, without invisible characters, and with single spaces inside.
std::u32string folded_words(std::string_view written) {
  std::u32string folded;
  const auto append = [&](char32_t code) {
    if (code != ' ' || !(folded.empty() || folded.ends_with(' '))) folded += code;
  };
  const auto append_typed = [&](char32_t code) {
    const std::u32string_view typed = typed_form(code);
    std::ranges::for_each(typed, append);
    return !typed.empty();
  };
  for (std::size_t offset = 0; offset < written.size();) {
    const char32_t code = text::next_code_point(written, offset);
    if (append_typed(code)) continue;
    std::array<utf8proc_int32_t, 18> buffer{};  // The longest decomposition in Unicode.
    const auto size =
        utf8proc_decompose_char(utf8proc_int32_t(code), buffer.data(), buffer.size(),
                                utf8proc_option_t(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT |
                                                  UTF8PROC_CASEFOLD | UTF8PROC_IGNORE),
                                nullptr);
    const auto parts = std::span(buffer).first(
        std::size_t(std::clamp<std::ptrdiff_t>(size, 0, std::ssize(buffer))));
    // Ten cubed is not 103, and one and a half is not eleven halves.
    if (utf8proc_category(utf8proc_int32_t(code)) == UTF8PROC_CATEGORY_NO && !folded.empty() &&
        is_digit_in_any_script(folded.back()))
      append(parts.size() > 1 ? ' ' : '^');
    for (const utf8proc_int32_t part : parts) {
      if (!append_typed(char32_t(part))) append(char32_t(part));
    }
  }
  if (folded.ends_with(' ')) folded.pop_back();
  return folded;
}

/// Whether the space, comma or full stop at `at` changes what the folded `words` say.
bool mark_counts(std::u32string_view words, std::size_t at, bool is_address) {
  const auto near = [&](std::ptrdiff_t step) {
    const std::size_t place = at + std::size_t(step);
    return place < words.size() ? words[place] : U' ';
  };
  const auto is_digit = [&](std::ptrdiff_t step) { return is_digit_in_any_script(near(step)); };
  const auto is_letter = [&](std::ptrdiff_t step) { return is_letter_in_any_script(near(step)); };
  if (near(0) == ' ') {
    if (!is_digit(-1) || !is_digit(1)) return false;
    // Account and telephone numbers come in groups, but "1 2" is not 12, nor "1 15/16" 115/16.
    const bool opens_fraction = near(2) == '/' || (is_digit(2) && near(3) == '/');
    return opens_fraction || !(is_digit(2) || (is_digit(-2) && is_digit(-3)));
  }
  if (is_digit(1)) return !is_letter(-1) || is_address;
  if (near(1) == ' ' && is_digit(2)) return is_digit(-1) || (near(-1) == ' ' && is_digit(-2));
  if (near(0) == ',' || !is_letter(1)) return false;
  // The full stop of "example.com" counts, and that of "U.S." does not.
  return is_address || !is_letter(-1) || is_letter(-2) || is_digit(-2);
}

std::optional<std::string> text_key(std::string_view written) {
  const std::u32string words = folded_words(written);
  if (words.empty()) return std::nullopt;
  const bool is_address = words.find('@') != words.npos || words.find(U"://") != words.npos;
  const auto is_mark = [](char32_t code) { return code == ' ' || code == ',' || code == '.'; };
  // Text of marks alone, such as a separator, has nothing else to tell it apart.
  const bool has_only_marks = std::ranges::all_of(words, is_mark);
  std::string key = "\"";
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (is_mark(words[at]) && !has_only_marks && !mark_counts(words, at, is_address)) continue;
    std::array<char, 4> bytes{};
    key.append(bytes.data(), text::encode(words[at], bytes.data()));
  }
  return key;
}

}  // namespace

std::optional<std::string> scalar_key(json::Value scalar) {
  if (scalar.is_string()) return text_key(scalar.string());
  if (scalar.is_number()) return number_key(scalar.digits());
  if (scalar.is_boolean()) return scalar.is_true() ? "true" : "false";
  return std::nullopt;
}

}  // namespace holdform::align
