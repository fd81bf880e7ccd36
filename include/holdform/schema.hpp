// A JSON Schema, compiled once and then shared.
//
//   const auto schema = holdform::Schema::parse(R"({"type": "integer", "maximum": 5})");
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"

namespace holdform {

namespace schema {
class Program;
}

enum class Draft : std::uint8_t { draft4, draft6, draft7, draft2019_09, draft2020_12 };

struct SchemaOptions {
  /// The draft of a schema without `$schema`.
  Draft draft = Draft::draft2020_12;
  /// Whether known formats are asserted, or only annotations.
  bool assert_formats = true;
  /// What errors call the schema, such as the name of its file.
  std::string name = "schema";
  /// The URI that relative references resolve against, unless the schema has an `$id`.
  std::string base_uri;
  /// Gives the text of another schema document, or nothing if it is unknown. It is called only
  /// while compiling. The standard meta-schemas need no resolver.
  std::function<std::optional<std::string>(const std::string& uri)> resolve;
  /// Names that `x-rules` may use beside `self`. DiagnoseOptions gives their values.
  std::vector<std::string> rule_variables;
};

/// A schema that cannot be used. `what()` reads "FILE:LINE:COLUMN: PROBLEM (at POINTER)".
class SchemaError : public std::runtime_error {
 public:
  SchemaError(const std::string& document, Position position, std::string pointer,
              std::string problem);

  /// The place in the schema, as a JSON Pointer.
  [[nodiscard]] const std::string& pointer() const { return pointer_; }
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  std::string pointer_;
  std::string problem_;
};

/// Immutable, cheap to copy, and safe to share between threads.
class Schema {
 public:
  /// Compiles a schema, or a tool definition or `response_format` object that holds one.
  /// Throws SchemaError.
  [[nodiscard]] static Schema parse(std::string_view text, const SchemaOptions& options = {});

  /// Throws SchemaError for a document that the standard lets pass as a schema, but that cannot
  /// have been meant as one, such as an example of an answer or an OpenAPI document. It would
  /// accept every answer. Call this for a schema that a user supplies.
  void require_constraints() const;

  /// The schema as it was written, without any tool definition around it.
  [[nodiscard]] json::Value source() const;

  /// For holdform's own modules.
  [[nodiscard]] const schema::Program& program() const { return *program_; }

 private:
  explicit Schema(std::shared_ptr<const schema::Program> program) : program_(std::move(program)) {}

  std::shared_ptr<const schema::Program> program_;
};

}  // namespace holdform
