// A schema file as people have it: JSON with comments, YAML, or one place in a larger document.
// The rest of holdform sees plain JSON, and the file tells where each value was written.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "holdform/files.hpp"

namespace holdform::files {

/// Gives a document whose spans are in `text`, or throws SchemaError. The library has none.
using YamlReader = json::Document (*)(const std::string& name, std::string_view text);

/// The two parts of FILE#/POINTER. A file whose own name has a "#" is taken whole.
struct SchemaPlace {
  explicit SchemaPlace(const std::filesystem::path& path);

  std::filesystem::path file;
  std::string pointer;
};

/// The URI of an absolute path.
[[nodiscard]] std::string file_uri(const std::filesystem::path& path);

class SchemaFile {
 public:
  /// Throws FileError or SchemaError. With `from_open_api`, the file is read as part of an OpenAPI
  /// document even if it does not say so.
  SchemaFile(const std::filesystem::path& path, YamlReader read_yaml, bool from_open_api = false);

  /// That of the file, without any pointer.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& written() const { return written_; }
  /// The schema. It is not JSON if the file, taken whole, is not.
  [[nodiscard]] const std::string& json() const { return json_; }
  /// Whether `json` differs from `written` in more than comments and trailing commas.
  [[nodiscard]] bool is_translated() const { return translation_.has_value(); }
  [[nodiscard]] bool is_open_api() const { return is_open_api_; }
  /// The `$id` of the whole file, or "".
  [[nodiscard]] const std::string& id() const { return id_; }

  /// Where a value or key of `json` stands in `written`.
  [[nodiscard]] Span written_span(Span span) const;
  /// An error about `json`, with its line and column in `written`.
  [[nodiscard]] SchemaError placed(const SchemaError& error) const;

 private:
  struct Translation {
    /// The same values, with spans in `written` and in `json`.
    json::Document from;
    json::Document to;
  };

  [[nodiscard]] json::Document chosen(json::Value document, const SchemaPlace& place) const;
  void translate(json::Document schema);

  std::string name_;
  std::string written_;
  std::string json_;
  std::string id_;
  bool is_open_api_;
  std::optional<Translation> translation_;
};

}  // namespace holdform::files
