// Standard input as an addition to a prompt that was given in another way.
#pragma once

namespace holdform::cli {

/// Whether standard input is a pipe, or a file of which nothing was read yet. A terminal or
/// /dev/null is not meant for the command, and neither is the rest of a file that a loop such as
/// `while read line; do ...; done < file` is going through.
[[nodiscard]] bool is_standard_input_offered();

/// Call it before reading, so that a pipe which stays silent does not look like a hang.
void tell_if_standard_input_is_slow();

}  // namespace holdform::cli
