#include "net/key_command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>
#include <vector>

#include "provider/secrets.hpp"
#include "text/strings.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header.

namespace holdform::net {

namespace {

constexpr std::size_t most_command_output = std::size_t{1} << 20;

/// A process group of the command's own would be simpler, but could not read the terminal. Only
/// Linux lists a process's children.
void kill_with_children(pid_t process) {
  // It must start no more of them meanwhile.
  ::kill(process, SIGSTOP);
  std::error_code error;
  std::filesystem::directory_iterator thread("/proc/" + std::to_string(process) + "/task", error);
  for (; !error && thread != std::filesystem::directory_iterator(); thread.increment(error)) {
    std::ifstream listed(thread->path() / "children");
    for (pid_t child = 0; listed >> child;) kill_with_children(child);
  }
  ::kill(process, SIGKILL);
}

}  // namespace

std::int64_t unix_time() {
  return std::time(nullptr);
}

bool KeyCommand::Pipe::open() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) return false;
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  reading = ends[0];
  writing = ends[1];
  return ::fcntl(reading, F_SETFL, O_NONBLOCK) == 0;
}

void KeyCommand::Pipe::drain() {
  std::array<char, 4096> buffer{};
  while (text.size() <= most_command_output) {
    const ssize_t count = ::read(reading, buffer.data(), buffer.size());
    if (count <= 0) return;
    text.append(buffer.data(), std::size_t(count));
  }
}

KeyCommand::KeyCommand(provider::Renewal renewal, std::chrono::milliseconds limit)
    : renewal_(std::move(renewal)),
      deadline_(std::chrono::steady_clock::now() + limit),
      parent_(::getpid()) {
  if (const int error = output_.open() && errors_.open() ? spawn() : errno; error != 0) {
    child_ = 0;
    renewal_.fail("cannot start: " + std::generic_category().message(error), unix_time());
  }
}

KeyCommand::~KeyCommand() {
  kill();
  for (const int end : {output_.reading, output_.writing, errors_.reading, errors_.writing}) {
    if (end >= 0) ::close(end);
  }
}

int KeyCommand::spawn() {
  posix_spawn_file_actions_t files{};
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_adddup2(&files, output_.writing, STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&files, errors_.writing, STDERR_FILENO);
  ::posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  // This process ignores the signal, and a pipeline needs it to end.
  sigset_t signals{};
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_t attributes{};
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigdefault(&attributes, &signals);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  std::array<std::string, 3> words{"sh", "-c", renewal_.source().name};
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  const int error =
      ::posix_spawn(&child_, "/bin/sh", &files, &attributes, arguments.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  return error;
}

// The end of the process counts, and not that of its output, which an agent that it started may
// hold open for hours.
bool KeyCommand::poll() {
  if (child_ == 0) return true;
  int status = 0;
  const bool has_ended = ::waitpid(child_, &status, WNOHANG) != 0;
  if (has_ended) child_ = 0;
  output_.drain();
  errors_.drain();
  if (output_.text.size() > most_command_output || errors_.text.size() > most_command_output) {
    renewal_.fail("wrote more than 1 MiB", unix_time());
  } else if (!has_ended) {
    if (std::chrono::steady_clock::now() < deadline_) return false;
    renewal_.time_out(unix_time());
  } else if (WIFSIGNALED(status)) {
    report_failure("was ended by signal " + std::to_string(WTERMSIG(status)));
  } else if (WEXITSTATUS(status) != 0) {
    report_failure("ended with status " + std::to_string(WEXITSTATUS(status)));
  } else {
    renewal_.finish(output_.text, unix_time());
  }
  kill();
  return true;
}

void KeyCommand::kill() {
  // After a fork, the command is still the parent's.
  if (child_ == 0 || ::getpid() != parent_) return;
  kill_with_children(child_);
  ::waitpid(std::exchange(child_, 0), nullptr, 0);
}

void KeyCommand::report_failure(const std::string& how) {
  // A script that is traced repeats its output among its errors.
  const std::vector<std::string> printed{std::string(text::trimmed(output_.text))};
  const std::string words = provider::redact(std::string(text::trimmed(errors_.text)), printed);
  renewal_.fail(words.empty() ? how : how + ": " + words, unix_time());
}

}  // namespace holdform::net
