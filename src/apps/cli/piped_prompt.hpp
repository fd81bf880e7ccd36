// Standard input as an addition to a prompt that was given in another way.
#pragma once

#include <string_view>

namespace holdform::cli {

/// Whether standard input is a pipe, or a file of which nothing was read yet. A terminal or
/// /dev/null is not meant for the command, and neither is the rest of a file that a loop such as
/// `while read line; do ...; done < file` is going through.
[[nodiscard]] bool is_standard_input_offered();

/// Waits a moment for data, or for the end.
[[nodiscard]] bool is_standard_input_ready();

/// Call it before reading, so that a pipe which stays silent does not look like a hang.
void tell_if_standard_input_is_slow();

/// Nothing tells a pipe that is meant for the command from the pipe of a `while read` loop, so
/// what was taken from one is always named.
void tell_what_a_pipe_added(std::string_view text);

}  // namespace holdform::cli
