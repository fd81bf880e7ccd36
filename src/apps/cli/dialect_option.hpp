// `--for DIALECT`, for every command that takes it.
#pragma once

#include <optional>
#include <string>

#include "cli/command.hpp"
#include "dialect/dialect.hpp"

namespace holdform::cli {

class DialectOption {
 public:
  /// `purpose` begins the help, which goes on to say what a DIALECT may be.
  [[nodiscard]] Option option(const std::string& purpose, bool required = false);

  /// Nothing if the option was not given. Throws UsageError, FileError or DialectError.
  [[nodiscard]] std::optional<dialect::Dialect> load() const;

 private:
  std::string given_;
};

/// The built-in dialects, separated by commas.
[[nodiscard]] std::string dialect_names();

}  // namespace holdform::cli
