#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/files.hpp"

namespace holdform::files {

/// Does the work of load_schema, and remembers which files that took.
class SchemaLoader {
 public:
  /// Throws FileError if one of `folders` is not a folder.
  SchemaLoader(SchemaOptions options, std::vector<ReferenceFolder> folders);

  [[nodiscard]] Schema load(const std::filesystem::path& path);
  /// Compiles `text` as though it stood in the file at `path`.
  [[nodiscard]] Schema load(const std::filesystem::path& path, std::string_view text);
  [[nodiscard]] const SchemaOptions& options() const { return options_; }
  [[nodiscard]] const std::vector<std::filesystem::path>& files_read() const { return files_read_; }

 private:
  [[nodiscard]] std::string read(const std::filesystem::path& path);

  SchemaOptions options_;
  std::vector<ReferenceFolder> folders_;
  std::vector<std::filesystem::path> files_read_;
};

}  // namespace holdform::files
