// What to run to act on a piece of advice.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "statistics/report.hpp"

namespace holdform::statistics {

/// How the command was run, so that it can be run again.
struct Invocation {
  /// The logs, and the options that `analyze` and `compare` share but for those on output.
  std::vector<std::string> arguments;
  /// What `check --schema` would take for one of the schemas; empty if none has a file.
  std::string schema;
  /// A name that `--suggest` would take; empty if it cannot be used.
  std::string advised;
};

struct NextStep {
  /// A sentence, which the commands follow if there are any.
  std::string text;
  /// Lines for a POSIX shell, in which every word is quoted as it needs.
  std::vector<std::string> commands;
};

/// The categories of the faults that the item is about; none if it is about all, or recovered ones.
[[nodiscard]] std::vector<std::string> categories_of(const advice::Item& item);

/// Without an invocation there are no commands, and the text names the option to add.
[[nodiscard]] NextStep next_step(const advice::Item& item, const Report& report,
                                 const std::optional<Invocation>& invocation = {});

}  // namespace holdform::statistics
