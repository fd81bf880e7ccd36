// The rules of tolerant JSON: what a quote, a mark, a comment or a bare word means, where a comma
// may be missing, and what each fault is called. Those for escapes are in backslashes.hpp.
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
inline constexpr std::string_view lone_brace = "a doubled brace is closed by a single one";
}  // namespace faults

// Punctuation and space

/// The first byte of each full-width form, which has three.
inline constexpr char wide_lead = '\xEF';

/// The rare part of `mark_at`, kept apart so that the rest is inlined.
[[nodiscard, gnu::noinline]] inline char narrowed_mark_at(std::string_view text, std::size_t at) {
  constexpr std::string_view wide = "｛｝［］，：";
  for (std::size_t index = 0; 3 * index < wide.size(); ++index) {
    if (has_at(text, at, wide.substr(3 * index, 3))) return std::string_view("{}[],:")[index];
  }
  return wide_lead;
}

/// The byte at `at`, or the bracket, comma or colon whose full-width form stands there.
[[nodiscard, gnu::always_inline]] inline char mark_at(std::string_view text, std::size_t at) {
  const char first = byte_at(text, at);
  return first == wide_lead ? narrowed_mark_at(text, at) : first;
}

/// The bytes of what `mark_at` gives.
[[nodiscard]] inline std::size_t mark_length(std::string_view text, std::size_t at) {
  return mark_at(text, at) == byte_at(text, at) ? 1 : 3;
}

/// How many bytes `may_group_digits` looks at, from the comma on.
inline constexpr std::size_t digit_group_bytes = 7;

/// Whether the full-width comma at `at` may be inside one number, as in 1，480.
[[nodiscard]] inline bool may_group_digits(std::string_view text, std::size_t at) {
  return text::is_digit(text[at - 1]) &&
         skip(text.substr(0, at + digit_group_bytes), at + 3, text::is_digit) == at + 6;
}

/// The bytes of the space at `at`, if it is one that JSON does not allow: a no-break, ideographic
/// or zero-width space and the like.
[[nodiscard]] inline std::size_t odd_space_at(std::string_view text, std::size_t at) {
  if ((byte_at(text, at) & 0x80) == 0) return 0;
  // From the en quad to the zero-width joiner.
  const auto third = static_cast<unsigned char>(byte_at(text, at + 2));
  if (has_at(text, at, "\xE2\x80") && third >= 0x80 && third <= 0x8D) return 3;
  for (const std::string_view space :
       {"\u00A0", "\u2028", "\u2029", "\u202F", "\u205F", "\u2060", "\u3000", "\uFEFF"}) {
    if (has_at(text, at, space)) return space.size();
  }
  return 0;
}

/// Whether \n, \r or \t stands at `at`, between the tokens of a value that was escaped again.
[[nodiscard]] inline bool is_escaped_space(std::string_view text, std::size_t at) {
  return byte_at(text, at) == '\\' && is_among(byte_at(text, at + 1), "nrt");
}

/// The bytes of the odd or escaped space at `at`, or 0.
[[nodiscard]] inline std::size_t other_space_at(std::string_view text, std::size_t at) {
  return is_escaped_space(text, at) ? 2 : odd_space_at(text, at);
}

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
  for (const std::string_view block :
       {"\xC2", "\xE2", "\xE3\x80", "\xEF\xBB", "\xEF\xBC", "｛", "｝"}) {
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
  /// Whether they are \", so that all between them is escaped twice.
  [[nodiscard]] bool are_escaped() const { return open.starts_with('\\'); }
  /// Whether they are one of the `quote_tokens`.
  [[nodiscard]] bool are_raw() const { return open.starts_with('<'); }
};

/// In a tool call, Gemma puts a string between two special tokens, and escapes nothing in it.
inline constexpr auto quote_tokens = std::to_array<std::string_view>({"<escape>", "<|\"|>"});

/// Whether the text ends with what may be the start of such a token at `at`.
[[nodiscard]] inline bool may_become_quote_token(std::string_view text, std::size_t at) {
  return std::ranges::any_of(quote_tokens, [&](std::string_view token) {
    return text.size() - at < token.size() && token.starts_with(text.substr(at));
  });
}

/// The quotes that open a string at `at`, if any do.
[[nodiscard]] inline std::optional<Quotes> quotes_at(std::string_view text, std::size_t at) {
  const char first = byte_at(text, at);
  if (first == '"') return Quotes{"\"", "\""};
  if (first == '\'') return Quotes{"'", "'"};
  if (first == '<') {
    for (const std::string_view token : quote_tokens) {
      if (has_at(text, at, token)) return Quotes{token, token};
    }
  }
  if (first != "“"[0] && first != wide_lead && first != '\\') return std::nullopt;
  for (const Quotes other : {Quotes{"“", "”"}, Quotes{"”", "”"}, Quotes{"‘", "’"},
                             Quotes{"＂", "＂"}, Quotes{"\\\"", "\\\""}}) {
    if (has_at(text, at, other.open)) return other;
  }
  return std::nullopt;
}

/// In curly quotes, a straight one may be where the string was to end. `next` is the first mark
/// after it that is not white space.
[[nodiscard]] inline bool may_end_curly_string(char next) {
  return next == ',' || next == ':' || is_closer(next);
}

/// Whether the control character `c` is a fault in a string. Otherwise it stands for itself.
[[nodiscard]] inline bool leaves_key_open(char c, bool is_key) {
  return is_key && c == '\n';
}

/// Between escaped quotes, the bytes of the escape at `at`: \\\" is one, as \" is elsewhere.
[[nodiscard]] inline std::size_t twice_escaped_length(std::string_view text, std::size_t at) {
  return has_at(text, at, R"(\\\)") ? 4 : 2;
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
                         : after.was_container && is_opener(mark_at(text, at));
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
  const char c = mark_at(text, at);
  if (is_ellipsis_at(text, at)) return faults::placeholder;
  if (after.was_string && !after.new_line && !is_closer(c)) return faults::inner_quote;
  const bool is_operator = std::string_view("+-*/^%").find(c) != npos;
  return is_operator ? faults::arithmetic : describe(json::Fault::expected_comma);
}

}  // namespace holdform::recover
