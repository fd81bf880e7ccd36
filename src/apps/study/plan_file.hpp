// A study's plan as it is written, with the line of everything that can later prove wrong.
// docs/measure/study.md describes the format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "holdform/files.hpp"

namespace holdform::study {

struct Text {
  std::string text;
  /// 0 if the plan does not hold it.
  std::size_t line = 0;
};

/// A text for each variant that the arms name.
using Variants = std::map<std::string, Text>;

struct WrittenStep {
  Text name;
  Variants prompt;
  Variants schema;
};

struct PlanFile {
  std::filesystem::path path;
  Text questions;
  /// Of the questions. It is given on the command line.
  std::string encoding;
  /// The field of each question that holds its source, or empty.
  Text source;
  /// The field that holds the right answer to the last step, or empty.
  Text expected;
  Variants system;
  unsigned max_attempts = 3;
  std::optional<std::uint64_t> max_tokens;
  std::optional<double> temperature;
  bool enforce_limits = false;
  /// A JSON object, or empty.
  std::string extra_body;

  /// Only `models` can be empty. Recovery is "on" or "off".
  std::vector<Text> models, schemas, prompts, modes, recovery, feedback;
  std::size_t arms_line = 1;
  std::vector<WrittenStep> steps;

  [[nodiscard]] FileError fault(std::size_t line, const std::string& problem) const {
    return {path, line == 0 ? problem : "line " + std::to_string(line) + ": " + problem};
  }
  [[nodiscard]] std::filesystem::path locate(const Text& file) const {
    // Behind "./" a name cannot be "-", which would mean standard input.
    return (path.has_parent_path() ? path.parent_path() : ".") / file.text;
  }
};

/// Throws FileError.
[[nodiscard]] PlanFile read_plan_file(const std::filesystem::path& path);

}  // namespace holdform::study
