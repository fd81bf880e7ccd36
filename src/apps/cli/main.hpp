#pragma once

namespace holdform::cli {

/// The whole program, for the executable and for the Python package's command. It takes over the
/// signals of the process, and returns the exit status.
[[nodiscard]] int run_program(int argc, const char* const* argv);

}  // namespace holdform::cli
