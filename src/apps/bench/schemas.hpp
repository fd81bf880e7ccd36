// The schemas that a benchmark asks for, each with its prompts.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "batch/prompts.hpp"
#include "holdform/schema.hpp"

namespace holdform::bench {

struct BenchSchema {
  std::string name;
  /// What makes it hard; empty for the user's own.
  std::string stress;
  Schema schema;
  /// Never empty.
  std::vector<batch::Item> prompts;

  [[nodiscard]] std::string label() const { return stress.empty() ? name : name + " " + stress; }
};

/// S1 to S8.
[[nodiscard]] std::vector<BenchSchema> built_in_schemas();

/// With an empty `prompts`, the model is asked to make up examples. Throws FileError.
[[nodiscard]] BenchSchema own_schema(std::string name, Schema schema,
                                     const std::filesystem::path& prompts);

}  // namespace holdform::bench
