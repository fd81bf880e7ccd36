// What the text around a value says about whether it is offered as an answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::recover {

/// How plainly a value is offered as an answer.
enum class Standing : std::uint8_t {
  embedded,   // In running prose.
  announced,  // After "is" or a colon.
  alone,      // On lines of its own, or all that a fence or a tag holds.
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

  /// Whether a container in running prose is a citation, an index or a link, and no answer.
  [[nodiscard]] bool is_mention(json::Value value, Standing standing, std::size_t end) const;
  /// Whether this brace is like those of \frac{1}{2}, of which a response may hold hundreds.
  [[nodiscard]] bool is_maths_group() const;
  /// Whether this bracket is spoken of, as in: split on "{".
  [[nodiscard]] bool is_quoted_bracket() const;
};

/// Whether the text ends at `at`, or a fence or a tag begins there.
[[nodiscard]] bool ends_slot(std::string_view text, std::size_t at);

}  // namespace holdform::recover
