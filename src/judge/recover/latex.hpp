// LaTeX commands that JSON reads as a control character and some letters: \frac is a form feed
// and "rac".
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::recover {

/// In letters.
inline constexpr std::size_t longest_command = 20;

enum class Command : std::uint8_t {
  none,
  suspect,   // Too short to restore, as \to is, but in maths too likely to pass in silence.
  doubtful,  // A command only in maths, or where backslashes are known to be left unescaped.
  certain,
};

/// What the escape at `text[backslash]` spells.
[[nodiscard]] Command command_at(std::string_view text, std::size_t backslash);

/// Whether any escape in this JSON text could be a command. Cheap, and never wrongly false.
[[nodiscard]] bool may_hold_command(std::string_view json_text);

/// Whether the control character at `text[index]` would spell a command, if it were written as
/// a short escape. Serves as a json::SpellOut.
[[nodiscard]] bool would_spell_command(std::string_view text, std::size_t index);

/// JSON text in which no escape reads as a command, so that judging it gives `value` back.
[[nodiscard]] std::string unambiguous_text(json::Value value, int indent = 0);

}  // namespace holdform::recover
