// Where a value stands among other text: step 1 of answer_rule.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::recover {

/// How plainly a value is offered as an answer.
enum class Standing : std::uint8_t {
  embedded,   // In running prose, where it is no answer.
  announced,  // After a colon or words that present it, or as a sentence of its own.
  alone,      // On lines of its own, or all that a fence or a tag holds.
};

/// Where the bullet or the number of a list begins that stands just before `at`; else `at`.
[[nodiscard]] std::size_t start_of_bullet(std::string_view text, std::size_t at);

/// How the text up to a place leads to it. prefix::ValueFinder goes by this too.
enum class Lead : std::uint8_t {
  none,
  pointer,    // "Here you go"
  statement,  // "The pages are"
  sentence,   // A line or a sentence begins there.
  label,      // A colon, an arrow or an equals sign; or the name of a tool in a call's markup.
};
[[nodiscard]] Lead lead_of(std::string_view before);

/// What a container in running prose is, if it has only the look of a value.
enum class Mention : std::uint8_t {
  none,
  numbers,   // Like a citation, and yet it could be a list.
  notation,  // An index, a link, a check box, or a citation that is called one.
};

/// A place where a value may begin. A "slot" is where one is expected: at the start, and after
/// reasoning, an opening fence or an opening tag.
struct Surroundings {
  std::string_view text;
  std::size_t at;
  bool in_slot;
  /// Whether only white space parts it from the value before.
  bool follows_value;

  [[nodiscard]] bool leads() const;
  /// Of a value that ends at `end`.
  [[nodiscard]] Standing standing(std::size_t end) const;

  /// Whether a scalar could be the answer here: in a slot, or on the line after a label.
  [[nodiscard]] bool admits_scalar() const;
  /// Whether nothing but the end of its slot follows such a scalar, from `next` on.
  [[nodiscard]] bool ends_scalar(std::size_t next) const;

  [[nodiscard]] Mention mention(json::Value value, Standing standing, std::size_t end) const;
  /// Whether this brace is like those of \frac{1}{2}, of which a response may hold hundreds.
  [[nodiscard]] bool is_maths_group() const;
  /// Whether this bracket is spoken of, as in: split on "{".
  [[nodiscard]] bool is_quoted_bracket() const;
};

/// Whether a sentence only states the value, and the text then goes on to other things: "The list
/// is [4, 7]. Filtering leaves nothing." Such a value is a step on the way to the answer.
[[nodiscard]] bool is_stated_in_passing(std::string_view text, Span value);

/// Whether the text ends at `at`, or a fence or a tag begins there.
[[nodiscard]] bool ends_slot(std::string_view text, std::size_t at);

}  // namespace holdform::recover
