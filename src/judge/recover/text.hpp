// Looking around in a response. Offsets past the end are safe everywhere.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "holdform/json.hpp"
#include "json/lexical.hpp"
#include "text/ascii.hpp"
#include "text/strings.hpp"
#include "text/utf8.hpp"

namespace holdform::recover {

using text::holds_one_of;
using text::is_letter;
using text::is_one_of;
using text::is_word;
using text::lowered;
using text::to_lower;
using text::trim_end;

inline constexpr std::size_t npos = std::string_view::npos;

[[nodiscard]] inline Span span_of(std::size_t begin, std::size_t end) {
  return {std::uint32_t(begin), std::uint32_t(end)};
}

[[nodiscard]] inline bool is_empty(Span span) {
  return span.begin == span.end;
}

[[nodiscard]] inline std::string_view slice(std::string_view text, Span span) {
  return text.substr(span.begin, span.end - span.begin);
}

/// The byte at `at`, or 0 outside the text.
[[nodiscard]] inline char byte_at(std::string_view text, std::size_t at) {
  return at < text.size() ? text[at] : '\0';
}

[[nodiscard]] constexpr bool is_opener(char c) {
  return c == '{' || c == '[';
}

[[nodiscard]] constexpr bool is_closer(char c) {
  return c == '}' || c == ']';
}

[[nodiscard]] constexpr bool is_blank(char c) {
  return text::is_space(c) && c != '\n';
}

[[nodiscard]] constexpr bool is_among(char c, std::string_view characters) {
  return std::ranges::find(characters, c) != characters.end();
}

/// Whether \b, \f, \n, \r or \t stands at `at`.
[[nodiscard]] inline bool is_control_escape(std::string_view text, std::size_t at) {
  return byte_at(text, at) == '\\' && is_among(byte_at(text, at + 1), "ntrfb");
}

/// The first offset from `at` whose byte does not pass `test`.
template <typename Test>
[[nodiscard]] std::size_t skip(std::string_view text, std::size_t at, Test test) {
  while (at < text.size() && test(text[at])) ++at;
  return at;
}

/// The start of the run of bytes that pass `test` and end at `at`.
template <typename Test>
[[nodiscard]] std::size_t skip_back(std::string_view text, std::size_t at, Test test) {
  while (at > 0 && test(text[at - 1])) --at;
  return at;
}

[[nodiscard]] inline std::size_t skip_space(std::string_view text, std::size_t at) {
  return skip(text, at, [](char c) { return text::is_space(c); });
}

[[nodiscard]] inline bool starts_line(std::string_view text, std::size_t at) {
  at = skip_back(text, at, is_blank);
  return at == 0 || text[at - 1] == '\n';
}

[[nodiscard]] inline bool ends_line(std::string_view text, std::size_t at) {
  at = skip(text, at, is_blank);
  return at >= text.size() || text[at] == '\n';
}

/// The word or the one character at `at`, for pointing at it.
[[nodiscard]] inline Span word_at(std::string_view text, std::size_t at) {
  const char first = byte_at(text, at);
  const std::size_t next = std::min(at + 1, text.size());
  return span_of(at, is_word(first) || first == '-' ? skip(text, next, is_word)
                                                    : skip(text, next, text::is_continuation));
}

[[nodiscard]] inline Span last_character(std::string_view text) {
  const std::size_t begin = skip_back(text, text.size(), text::is_continuation);
  return span_of(begin > 0 ? begin - 1 : 0, text.size());
}

[[nodiscard]] inline bool has_at(std::string_view text, std::size_t at, std::string_view part) {
  // The parts are short and mostly differ at once, so a call to memcmp would cost more.
  if (at > text.size() || part.size() > text.size() - at) return false;
  for (const char c : part) {
    if (text[at++] != c) return false;
  }
  return true;
}

/// `lower` is in lower case.
[[nodiscard]] inline bool has_at_any_case(std::string_view text, std::size_t at,
                                          std::string_view lower) {
  return at + lower.size() <= text.size() &&
         std::equal(lower.begin(), lower.end(), text.begin() + at,
                    [](char wanted, char c) { return wanted == to_lower(c); });
}

}  // namespace holdform::recover
