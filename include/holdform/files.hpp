// Loads a schema from disk, with the documents that it refers to. Nothing is ever downloaded.
//
//   const holdform::Schema schema = holdform::load_schema("invoice.json");
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "holdform/schema.hpp"

namespace holdform {

/// A file that cannot be read or written. `what()` reads "FILE: PROBLEM".
class FileError : public std::runtime_error {
 public:
  FileError(const std::filesystem::path& file, const std::string& problem)
      : std::runtime_error(file.string() + ": " + problem) {}
};

/// Serves the references under a URI prefix from a folder, and from nowhere outside it.
struct ReferenceFolder {
  std::string uri_prefix;
  std::filesystem::path folder;
};

/// Compiles a UTF-8 schema file. A reference is looked for in `folders` (longest prefix first),
/// then with `options.resolve`, then relative to the file. Sets `options.name` and
/// `options.base_uri` from `path`. Throws FileError or SchemaError.
[[nodiscard]] Schema load_schema(const std::filesystem::path& path,
                                 const SchemaOptions& options = {},
                                 const std::vector<ReferenceFolder>& folders = {});

}  // namespace holdform
