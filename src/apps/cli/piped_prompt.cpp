#include "cli/piped_prompt.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "cli/console.hpp"
#include "terminal/text.hpp"

namespace holdform::cli {

bool is_standard_input_offered() {
  struct stat input {};
  if (::fstat(STDIN_FILENO, &input) != 0) return false;
  if (!S_ISREG(input.st_mode)) return S_ISFIFO(input.st_mode) || S_ISSOCK(input.st_mode);
  const off_t offset = ::lseek(STDIN_FILENO, 0, SEEK_CUR);
  if (offset > 0 && offset < input.st_size) {
    print_warning("standard input is a file that was partly read, so the rest is not sent");
  }
  if (input.st_size == 0) print_warning("standard input is an empty file");
  return offset == 0;
}

bool is_standard_input_ready() {
  constexpr int wait_ms = 500;
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  return ::poll(&input, 1, wait_ms) != 0;
}

void tell_if_standard_input_is_slow() {
  constexpr int silent_wait_ms = 2000;
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  if (::poll(&input, 1, silent_wait_ms) != 0) return;
  // Going on without it would have a slow program's document answered unseen.
  print_note(
      "Waiting for standard input, to send it with the prompt. If there is none, add < /dev/null.");
}

void tell_what_a_pipe_added(std::string_view text) {
  if (::lseek(STDIN_FILENO, 0, SEEK_CUR) >= 0) return;
  const auto lines = std::size_t(std::count(text.begin(), text.end() - 1, '\n')) + 1;
  print_note("Sending " + terminal::counted(lines, "line") +
             " of standard input with the prompt. In a loop that reads it, add < /dev/null.");
}

}  // namespace holdform::cli
