// The small pieces of JSON's grammar that the strict and the tolerant reader share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "holdform/json.hpp"
#include "text/ascii.hpp"
#include "text/utf8.hpp"

namespace holdform::json {

/// The character that a backslash and `letter` stand for, or 0. A table, since a text with many
/// escapes makes a switch mispredict.
[[nodiscard]] inline char simple_escape(char letter) {
  static constexpr auto meanings = [] {
    std::array<char, 256> table{};
    constexpr std::string_view pairs = "\"\"\\\\//b\bf\fn\nr\rt\t";
    for (std::size_t at = 0; at < pairs.size(); at += 2)
      table[static_cast<unsigned char>(pairs[at])] = pairs[at + 1];
    return table;
  }();
  return meanings[static_cast<unsigned char>(letter)];
}

/// The length of a string value, as JSON Schema counts it.
[[nodiscard]] inline std::size_t string_length(Value string) {
  const bool ascii = (string.node()->bits & detail::Node::plain) != 0;
  return ascii ? string.string().size() : text::count_code_points(string.string());
}

struct UnicodeEscape {
  char32_t code_point;
  std::size_t length;
};

/// Reads the \uXXXX that opens `text`, or the two of them that spell a surrogate pair.
[[nodiscard]] std::optional<UnicodeEscape> read_unicode_escape(std::string_view text);

struct NumberToken {
  /// Past the number, or at the fault.
  const char* end;
  std::uint32_t flags;  // Those of a detail::Node.
  std::optional<Fault> fault;
};

/// `peek(at)` gives the byte there, or 0 past the end of the text.
template <typename Peek>
[[nodiscard]] inline NumberToken scan_number(const char* at, Peek peek) {
  const auto skip_digits = [&] {
    const char* const start = at;
    while (text::is_digit(peek(at))) ++at;
    return std::size_t(at - start);
  };
  std::uint32_t flags = detail::Node::plain | detail::Node::without_exponent;
  if (peek(at) == '-') ++at;
  if (peek(at) == '0') {
    if (text::is_digit(peek(++at))) return {at, 0, Fault::bad_number};
  } else if (skip_digits() == 0) {
    return {at, 0, Fault::bad_number};
  }
  if (peek(at) == '.') {
    ++at;
    flags = detail::Node::without_exponent;
    if (skip_digits() == 0) return {at, 0, Fault::bad_number};
  }
  if (peek(at) == 'e' || peek(at) == 'E') {
    ++at;
    flags = 0;
    if (peek(at) == '+' || peek(at) == '-') ++at;
    if (!text::is_digit(peek(at))) return {at, 0, Fault::bad_number};
    while (peek(at) == '0') ++at;
    if (skip_digits() > max_exponent_digits) return {at, 0, Fault::huge_exponent};
  }
  return {at, flags, std::nullopt};
}

}  // namespace holdform::json
