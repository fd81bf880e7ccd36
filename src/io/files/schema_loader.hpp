#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "files/schema_file.hpp"
#include "holdform/files.hpp"

namespace holdform::files {

/// Does the work of load_schema, and remembers which files that took.
class SchemaLoader {
 public:
  /// Throws FileError if one of `folders` is not a folder.
  SchemaLoader(SchemaOptions options, std::vector<ReferenceFolder> folders,
               YamlReader read_yaml = nullptr);

  /// `path` may end in "#" and a JSON Pointer.
  [[nodiscard]] Schema load(const std::filesystem::path& path);
  /// Compiles `text` as though it stood in the file at `path`.
  [[nodiscard]] Schema load(const std::filesystem::path& path, std::string_view text);
  /// The same for a text that was made from `file`, if that is not null.
  [[nodiscard]] Schema compile(const std::filesystem::path& path, std::string_view text,
                               const SchemaFile* file);
  [[nodiscard]] SchemaFile read(const std::filesystem::path& path, bool from_open_api = false);
  [[nodiscard]] const SchemaOptions& options() const { return options_; }
  [[nodiscard]] const std::vector<std::filesystem::path>& files_read() const { return files_read_; }

 private:
  SchemaOptions options_;
  std::vector<ReferenceFolder> folders_;
  YamlReader read_yaml_;
  std::vector<std::filesystem::path> files_read_;
};

}  // namespace holdform::files
