// The words of tolerant JSON and of its faults, for the reader of whole values and for the one
// that follows a stream.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "recover/text.hpp"
#include "text/ascii.hpp"
#include "text/utf8.hpp"

namespace holdform::recover {

namespace faults {
inline constexpr std::string_view inner_quote =
    "the string ends before this; a quote inside a string is written \\\"";
inline constexpr std::string_view placeholder = "a placeholder stands for items that were left out";
inline constexpr std::string_view omitted_items =
    "a comment stands for items that were left out; all must be written";
inline constexpr std::string_view conflicting_key =
    "a key is written twice, with different values; exactly one is wanted";
inline constexpr std::string_view arithmetic =
    "arithmetic is not JSON; a number is written as its result";
inline constexpr std::string_view comma_in_number = "a number may not hold a comma";
inline constexpr std::string_view not_a_number = "JSON has no NaN and no infinity";
inline constexpr std::string_view bare_word = "expected a value; a string needs double quotes";
inline constexpr std::string_view two_kinds_of_quotes = "the quotes of this string do not pair up";
inline constexpr std::string_view open_key = "a key is not closed on its line";
}  // namespace faults

struct Literal {
  std::string_view word;
  json::Type type;
  bool truth = false;
};

inline constexpr std::array<Literal, 6> literals = {{{"true", json::Type::boolean, true},
                                                     {"false", json::Type::boolean},
                                                     {"null", json::Type::null},
                                                     {"True", json::Type::boolean, true},
                                                     {"False", json::Type::boolean},
                                                     {"None", json::Type::null}}};

[[nodiscard]] inline bool names_no_number(std::string_view word) {
  return is_one_of(word, {"NaN", "nan", "Infinity", "-Infinity", "inf", "-inf"});
}

[[nodiscard]] inline bool is_operator(char c) {
  return std::string_view("+-*/^%").find(c) != npos;
}

[[nodiscard]] inline bool is_ellipsis_at(std::string_view text, std::size_t at) {
  return has_at(text, at, "..") || has_at(text, at, "…");
}

/// The bytes of the character at `at`, if an unquoted key may hold it.
[[nodiscard]] inline std::size_t key_character(std::string_view text, std::size_t at) {
  const char c = byte_at(text, at);
  if ((c & 0x80) == 0) return is_word(c) || c == '$' || c == '-' ? 1 : 0;
  // Latin-1 signs, general and CJK punctuation, full-width forms and the byte order mark.
  for (const std::string_view block : {"\xC2", "\xE2", "\xE3\x80", "\xEF\xBB", "\xEF\xBC"}) {
    if (has_at(text, at, block)) return 0;
  }
  return text::sequence_length(text.substr(at));
}

/// Whether the unquoted key at `at` is really the last digits of a number such as 1,234.
[[nodiscard]] inline bool continues_number(std::string_view text, std::size_t at) {
  return text::is_digit(text[at]) && text[at - 1] == ',' && text::is_digit(text[at - 2]);
}

/// Whether the text ends inside the UTF-8 character that begins at `at`.
[[nodiscard]] inline bool ends_inside_character(std::string_view text, std::size_t at) {
  const auto lead = static_cast<unsigned char>(text[at]);
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  return lead >= 0xC2 && lead <= 0xF4 && text.size() - at < length &&
         skip(text, at + 1, text::is_continuation) == text.size();
}

}  // namespace holdform::recover
