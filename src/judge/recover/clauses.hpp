// Prose in the one spelling in which phrases are looked for.
#pragma once

#include <string>
#include <string_view>

namespace holdform::recover {

/// Lower-case words and marks, each with a space on both sides. "." stands first and after each
/// sentence or line, "," after each clause, and ":" for a colon or an equals sign. So
/// "Wait, **no**!" is " . wait , no . ", and a phrase can ask to begin a sentence.
[[nodiscard]] std::string clauses_of(std::string_view text);

[[nodiscard]] constexpr bool is_mark(char c) {
  return c == '.' || c == ',' || c == ':';
}

/// The words after the last of `marks`, with their spaces.
[[nodiscard]] std::string_view last_part(std::string_view words, std::string_view marks);

/// The words up to the first mark, with their spaces.
[[nodiscard]] std::string_view first_clause(std::string_view words);

}  // namespace holdform::recover
