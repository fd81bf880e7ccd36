#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/command.hpp"
#include "cli/dialect_option.hpp"
#include "compile/compilation.hpp"
#include "diagnose/options.hpp"
#include "files/schema_loader.hpp"

namespace holdform::cli {

/// How a schema is read, and what it is compiled for. A bad value throws UsageError.
class SchemaReading {
 public:
  /// `purpose` begins the help of --for.
  void declare(std::vector<Option>& options, const std::string& purpose, bool needs_dialect);

  [[nodiscard]] files::SchemaLoader schema_loader(
      std::vector<std::string> rule_variables = {}) const;
  /// Nothing without --for.
  [[nodiscard]] std::optional<compile::Target> target() const;

 private:
  bool no_formats_ = false;
  std::string draft_ = "2020-12";
  std::vector<std::string> reference_folders_;
  DialectOption dialect_;
  std::string flatten_;
};

/// The options of every command that judges responses. A bad value throws UsageError.
class JudgingOptions {
 public:
  void declare(std::vector<Option>& options);

  [[nodiscard]] files::SchemaLoader schema_loader(
      std::vector<std::string> rule_variables = {}) const {
    return reading_.schema_loader(std::move(rule_variables));
  }
  /// What the schema was compiled for when the responses were written.
  [[nodiscard]] std::optional<compile::Target> target() const { return reading_.target(); }
  /// Without a restorer, which depends on the schema.
  [[nodiscard]] diagnosis::Options diagnose_options() const;

 private:
  bool strict_ = false;
  SchemaReading reading_;
  std::vector<std::string> accepted_;
  std::string doubts_ = "reject";
};

/// The two sides of "NAME=VALUE". Otherwise throws a UsageError that quotes `form`.
[[nodiscard]] std::pair<std::string, std::string> split_assignment(const std::string& text,
                                                                   std::string_view form);

}  // namespace holdform::cli
