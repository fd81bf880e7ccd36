#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "files/schema_loader.hpp"
#include "io/record.hpp"

namespace holdform::io {

/// The schemas of a log: one file for every record, or a folder in which each record names its
/// own. A schema that cannot be used throws when it is first needed.
class SchemaSet {
 public:
  SchemaSet(std::filesystem::path path, files::SchemaLoader loader);

  /// The record's schema, which lives as long as this set, or why it has none.
  [[nodiscard]] std::variant<const Schema*, std::string> find(const Record& record);
  [[nodiscard]] const std::vector<std::filesystem::path>& files_read() const {
    return loader_.files_read();
  }

 private:
  std::filesystem::path path_;
  files::SchemaLoader loader_;
  std::optional<Schema> only_;
  std::map<std::string, Schema, std::less<>> by_name_;
};

}  // namespace holdform::io
