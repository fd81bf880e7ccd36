// What a schema argument names: a file, a folder, or a Python class as in `app.models:Invoice`.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "logs/schema_set.hpp"

namespace holdform::cli {

struct ImportedClass {
  /// Its JSON Schema.
  std::string text;
  /// Where its module is, so that no output overwrites that.
  std::filesystem::path file;
  decltype(logs::SchemaSet::Member::make_arbiter) make_arbiter;
};

/// Takes "MODULE:NAME", and throws if that gives no schema.
using Importer = std::function<ImportedClass(const std::string& reference)>;

/// Only the command that the Python package installs has one. It serves the whole process.
void set_importer(Importer importer);

/// Whether the argument has the form MODULE:NAME, and no file has that name.
[[nodiscard]] bool names_a_class(const std::string& argument);
/// Throws UsageError if there is no importer.
[[nodiscard]] ImportedClass import_class(const std::string& reference);

/// The class's own name, or that of the file without its extension; empty for standard input.
[[nodiscard]] std::string schema_name(const std::string& argument);
/// For a file or a class.
[[nodiscard]] logs::SchemaSet::Member open_schema(const std::string& argument,
                                                  files::SchemaLoader& loader);
/// For a file, a folder or a class.
[[nodiscard]] logs::SchemaSet open_schemas(const std::string& argument, files::SchemaLoader loader);

}  // namespace holdform::cli
