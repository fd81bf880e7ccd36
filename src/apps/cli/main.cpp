#include "cli/main.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <exception>
#include <new>
#include <vector>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "files/output.hpp"

namespace holdform::cli {
namespace {

/// Dies of the signal, so that a shell loop around the program stops too.
void interrupt(int number) {
  files::OutputFile::remove_drafts();
  constexpr std::string_view message = "\nholdform: interrupted\n";
  [[maybe_unused]] const auto written = ::write(STDERR_FILENO, message.data(), message.size());
  std::signal(number, SIG_DFL);
  std::raise(number);
}

/// The next file to be opened would take the number of a closed stream, and with it the messages or
/// the results. Each stand-in faces the wrong way, so that using it still fails.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0)
      ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

ExitStatus run(int argc, const char* const* argv) {
  try {
    std::vector<std::unique_ptr<Command>> commands;
    for (const auto make : {make_check, make_analyze, make_compare, make_lint, make_compile,
                            make_extract, make_study, make_bench})
      commands.push_back(make());
    const auto request = parse_arguments(argc, argv, commands);
    if (const auto* command = std::get_if<Command*>(&request)) return (*command)->run();
    files::write_standard_output(std::get<std::string>(request));
    return ExitStatus::success;
  } catch (const std::bad_alloc&) {
    print_error("out of memory");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return ExitStatus::unusable_input;
}

}  // namespace

int run_program(int argc, const char* const* argv) {
  occupy_closed_streams();
  // A closed pipe or a size limit then fails the write, which is reported and cleaned up after.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // What nohup or a shell has set aside stays so.
    if (std::signal(number, interrupt) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  return int(run(argc, argv));
}

}  // namespace holdform::cli
