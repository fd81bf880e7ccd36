#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/command.hpp"
#include "files/schema_loader.hpp"
#include "holdform/diagnose.hpp"

namespace holdform::cli {

/// The options of every command that judges responses. A bad value throws UsageError.
class JudgingOptions {
 public:
  void declare(std::vector<Option>& options);

  [[nodiscard]] files::SchemaLoader schema_loader() const;
  [[nodiscard]] DiagnoseOptions diagnose_options() const;

 private:
  bool strict_ = false;
  bool no_formats_ = false;
  std::string draft_ = "2020-12";
  std::vector<std::string> reference_folders_;
  std::vector<std::string> accepted_;
};

/// The two sides of "NAME=VALUE". Otherwise throws a UsageError that quotes `form`.
[[nodiscard]] std::pair<std::string, std::string> split_assignment(const std::string& text,
                                                                   std::string_view form);

}  // namespace holdform::cli
