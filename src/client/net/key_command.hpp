// Runs the user's command for a new key, without making anything wait for it.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <string>

#include "provider/credentials.hpp"

namespace holdform::net {

/// Seconds since 1970.
[[nodiscard]] std::int64_t unix_time();

/// The command shares the terminal, so that it can ask for a password, but reads no standard input.
class KeyCommand {
 public:
  /// The source of `renewal` is a command.
  explicit KeyCommand(provider::Renewal renewal,
                      std::chrono::milliseconds limit = provider::longest_renewal);
  KeyCommand(const KeyCommand&) = delete;
  KeyCommand& operator=(const KeyCommand&) = delete;
  /// Kills a command that still runs.
  ~KeyCommand();

  /// Takes what the command has written. True once the renewal has its outcome.
  [[nodiscard]] bool poll();
  /// Leaves the renewal to another call.
  void abandon() { renewal_.abandon(); }

 private:
  /// One of the command's two outputs.
  struct Pipe {
    int reading = -1;
    int writing = -1;
    std::string text;

    [[nodiscard]] bool open();
    void drain();
  };

  /// Returns an error number, or 0.
  [[nodiscard]] int spawn();
  void kill();
  void report_failure(const std::string& how);

  provider::Renewal renewal_;
  std::chrono::steady_clock::time_point deadline_;
  Pipe output_;
  Pipe errors_;
  pid_t parent_;
  pid_t child_ = 0;
};

}  // namespace holdform::net
