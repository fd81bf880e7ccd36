// LaTeX commands that JSON reads as a control character and some letters: \frac is a form feed
// and "rac".
//
// Line breaks and tabs are everyday text, so spelling a command proves little: \napprox is as well
// a line that begins with "approx", and \tfrac an indented variable. How much evidence a command
// needs therefore depends on what is left of it without its first letter.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace holdform::recover {

/// In letters.
inline constexpr std::size_t longest_command = 20;
/// Evidence is looked for this many bytes to either side of an escape, which keeps time linear.
inline constexpr std::size_t evidence_reach = 260;

enum class Spelling : std::uint8_t {
  no_command,
  letter,        // What is left is one letter, as of \to and \nu. It is never restored.
  word,          // What is left is a word or a name in code, as of \nless and \tan.
  foreign_word,  // It is a word only in prose of some language, as of \theta and \nabla.
  unmistakable,  // It is no word, as of \frac and \times.
};

/// What the control escape at `text[backslash]` spells. Only its own letters count.
[[nodiscard]] Spelling spelling_at(std::string_view text, std::size_t backslash);

enum class Command : std::uint8_t {
  none,
  suspect,  // Too short to restore, as \to is, but in maths too likely to pass in silence.
  certain,
};

/// What that escape is, in `body`, which is all that stands between the quotes of a string.
/// `unescaped` says that the response is known to leave backslashes unescaped.
[[nodiscard]] Command command_at(std::string_view body, std::size_t backslash, bool unescaped);

}  // namespace holdform::recover
