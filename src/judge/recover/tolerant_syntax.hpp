// The rules of tolerant JSON: what a quote, an escape, a comment or a bare word means, where a
// comma may be missing, and what each fault is called.
//
// Two readers apply them: recover::Reader to a whole text, and prefix::Tokenizer to one that is
// still arriving. A rule that is changed here changes for both. If it then looks further ahead, the
// tokenizer must wait for those bytes; tests/incremental/prefix/property_test.cpp compares the two.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "json/lexical.hpp"
#include "recover/deviation.hpp"
#include "recover/latex.hpp"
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

// Values and keys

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

[[nodiscard]] inline bool starts_number(std::string_view text, std::size_t at) {
  const char first = byte_at(text, at);
  return text::is_digit(first) || (first == '-' && !is_letter(byte_at(text, at + 1)));
}

/// The word, such as `None` or `-Infinity`, that stands where a value should. It may be empty.
[[nodiscard]] inline std::string_view bare_word_at(std::string_view text, std::size_t at) {
  return text.substr(at, skip(text, at + (byte_at(text, at) == '-' ? 1 : 0), is_word) - at);
}

/// "-Infinity". A longer word means nothing here, so a stream need not wait for its end.
inline constexpr std::size_t longest_word = 9;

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

// Strings

struct Quotes {
  std::string_view open;
  std::string_view close;

  /// The ASCII quote at which a run of ordinary characters stops.
  [[nodiscard]] char stop() const { return close == "'" ? '\'' : '"'; }
};

/// The quotes that open a string at `at`, if any do.
[[nodiscard]] inline std::optional<Quotes> quotes_at(std::string_view text, std::size_t at) {
  const char first = byte_at(text, at);
  if (first == '"') return Quotes{"\"", "\""};
  if (first == '\'') return Quotes{"'", "'"};
  if (first != "“"[0]) return std::nullopt;
  for (const Quotes curly : {Quotes{"“", "”"}, Quotes{"”", "”"}, Quotes{"‘", "’"}}) {
    if (has_at(text, at, curly.open)) return curly;
  }
  return std::nullopt;
}

/// In curly quotes, a straight one may be where the string was to end. `next` is the first byte
/// after it that is not white space.
[[nodiscard]] inline bool may_end_curly_string(char next) {
  return next == ',' || next == ':' || is_closer(next);
}

/// Whether the control character `c` is a fault in a string. Otherwise it stands for itself.
[[nodiscard]] inline bool leaves_key_open(char c, bool is_key) {
  return is_key && c == '\n';
}

enum class Escape : std::uint8_t {
  character,  // \" \\ and \/
  row_break,  // \\ before white space, which is LaTeX if the model leaves backslashes unescaped.
  control,    // \n and the like; see control_escape_kind.
  needless,   // \' and \_, which stand for their second character.
  other,      // A whole \uXXXX, or else a backslash that stands for itself.
};

/// What the backslash at `at` begins.
[[nodiscard]] inline Escape escape_at(std::string_view text, std::size_t at) {
  const char letter = byte_at(text, at + 1);
  const char meaning = json::simple_escape(letter);
  if (meaning == 0) return letter == '\'' || letter == '_' ? Escape::needless : Escape::other;
  if (meaning < ' ') return Escape::control;
  return letter == '\\' && text::is_space(byte_at(text, at + 2)) ? Escape::row_break
                                                                 : Escape::character;
}

/// What is wrong with the control escape at `at`, such as the \t of "\times"; nothing if it is
/// plain JSON. With `lost_backslash` it is read as a backslash and a letter, and otherwise as JSON
/// has it.
///
/// The answer can depend on text that comes later: `unescaped` says that the response leaves other
/// backslashes unescaped, and `in_maths()` that the escape stands between dollar signs.
[[nodiscard]] std::optional<DeviationKind> control_escape_kind(std::string_view text,
                                                               std::size_t at, bool unescaped,
                                                               const auto& in_maths) {
  const char next = byte_at(text, at + 2);
  if (!is_letter(next)) return std::nullopt;
  const Command command = command_at(text, at);
  if (command == Command::certain || (command == Command::doubtful && (unescaped || in_maths()))) {
    return DeviationKind::lost_backslash;
  }
  if (unescaped && text::is_lower(next)) return DeviationKind::ambiguous_backslash;
  if (command == Command::suspect && in_maths()) return DeviationKind::suspect_backslash;
  return std::nullopt;
}

/// Whether the text ends inside the UTF-8 character that begins at `at`.
[[nodiscard]] inline bool ends_inside_character(std::string_view text, std::size_t at) {
  const auto lead = static_cast<unsigned char>(text[at]);
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  return lead >= 0xC2 && lead <= 0xF4 && text.size() - at < length &&
         skip(text, at + 1, text::is_continuation) == text.size();
}

// Between values

[[nodiscard]] inline bool starts_comment(std::string_view text, std::size_t at) {
  return byte_at(text, at) == '/' && (byte_at(text, at + 1) == '/' || byte_at(text, at + 1) == '*');
}

/// Finds the end of a comment in a text that may grow, without reading any of it twice.
struct OpenComment {
  std::size_t begin;
  std::size_t searched = begin + 2;

  /// npos until it has come.
  [[nodiscard]] std::size_t end_in(std::string_view text) {
    if (text[begin + 1] == '/') {
      searched = skip(text, searched, [](char c) { return c != '\n' && c != '\r'; });
      return searched < text.size() ? searched : npos;
    }
    const std::size_t close = text.find("*/", searched);
    searched = std::max(searched, text.size() - 1);
    return close == npos ? npos : close + 2;
  }
};

/// In a whole text, the end of the comment that starts at `at`: `at` if there is none, and npos if
/// it is not closed.
[[nodiscard]] inline std::size_t end_of_comment(std::string_view text, std::size_t at) {
  if (!starts_comment(text, at)) return at;
  const std::size_t end = OpenComment{at}.end_in(text);
  return end == npos && text[at + 1] == '/' ? text.size() : end;
}

/// What stands before a place where a comma or a closing bracket is due.
struct AfterValue {
  bool in_object;
  bool was_string;
  bool was_container;
  /// Whether a line has ended since.
  bool new_line;
};

/// Whether the next entry begins at `at`, with its comma left out. Scalars on two lines of an array
/// do not count, since they may be one item: a wrapped number, or joined strings.
[[nodiscard]] inline bool lacks_only_comma(std::string_view text, std::size_t at,
                                           AfterValue after) {
  if (!after.new_line) return false;
  return after.in_object ? quotes_at(text, at) || key_character(text, at) > 0
                         : after.was_container && is_opener(byte_at(text, at));
}

// Naming a fault

/// `word` stands at `at` in place of a value, and is none of the `literals`.
[[nodiscard]] inline std::string_view value_fault(std::string_view text, std::size_t at,
                                                  std::string_view word) {
  if (is_ellipsis_at(text, at)) return faults::placeholder;
  if (is_one_of(word, {"NaN", "nan", "Infinity", "-Infinity", "inf", "-inf"})) {
    return faults::not_a_number;
  }
  return word.empty() ? describe(json::Fault::expected_value) : faults::bare_word;
}

/// No key begins at `at`.
[[nodiscard]] inline std::string_view key_fault(std::string_view text, std::size_t at) {
  return is_ellipsis_at(text, at) ? faults::placeholder : describe(json::Fault::expected_key);
}

/// Neither a comma nor the closing bracket stands at `at`.
[[nodiscard]] inline std::string_view separator_fault(std::string_view text, std::size_t at,
                                                      AfterValue after) {
  const char c = byte_at(text, at);
  if (is_ellipsis_at(text, at)) return faults::placeholder;
  if (after.was_string && !after.new_line && !is_closer(c)) return faults::inner_quote;
  const bool is_operator = std::string_view("+-*/^%").find(c) != npos;
  return is_operator ? faults::arithmetic : describe(json::Fault::expected_comma);
}

}  // namespace holdform::recover
