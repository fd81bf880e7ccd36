// What a command declares about itself. Only arguments.cpp knows the parser behind it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace holdform::cli {

enum class ExitStatus : std::uint8_t {
  success = 0,
  negative_answer = 1,
  unusable_input = 2,
  provider_failure = 3
};

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Option {
  /// "--name", or "NAME" for a positional argument.
  std::string name;
  /// What the help calls its value.
  std::string value_name;
  std::string help;
  /// A flag, one value, one that counts even if it is empty, or an option that may be repeated.
  std::variant<bool*, std::string*, std::optional<std::string>*, std::vector<std::string>*> target;
  bool required = false;
  /// Whether "a,b" counts as two values.
  bool comma_separated = false;
};

struct Usage {
  std::string name;
  std::string summary;
  std::string examples;
  std::vector<Option> options;
};

struct Given {
  /// As in Option, but only the long name.
  std::string name;
  /// Nothing for a flag.
  std::optional<std::string> value;
};

class Command {
 public:
  virtual ~Command() = default;

  /// Its options point into the command, and are filled before run().
  [[nodiscard]] virtual Usage usage() = 0;
  /// An exception becomes a message and ExitStatus::unusable_input.
  [[nodiscard]] virtual ExitStatus run() = 0;

  /// The options that were given, in the order of the help, and once for each value.
  std::vector<Given> given;
};

[[nodiscard]] std::unique_ptr<Command> make_check();
[[nodiscard]] std::unique_ptr<Command> make_analyze();
[[nodiscard]] std::unique_ptr<Command> make_compare();
[[nodiscard]] std::unique_ptr<Command> make_extract();
[[nodiscard]] std::unique_ptr<Command> make_study();
[[nodiscard]] std::unique_ptr<Command> make_lint();
[[nodiscard]] std::unique_ptr<Command> make_compile();
[[nodiscard]] std::unique_ptr<Command> make_bench();

/// The command to run with its options filled; or, for --help and --version, the text to print.
/// Throws UsageError.
[[nodiscard]] std::variant<Command*, std::string> parse_arguments(
    int argc, const char* const* argv, std::span<const std::unique_ptr<Command>> commands);

}  // namespace holdform::cli
