#include "holdform/schema.hpp"

#include "json/writer.hpp"
#include "schema/program.hpp"

namespace holdform {

namespace {

/// Names and pointers come from the schema, and must not steer a terminal.
std::string printable(const std::string& text) {
  std::string escaped = json::quoted(text);
  return escaped.size() == text.size() + 2 ? text : escaped;
}

std::string describe(const std::string& document, Position position, const std::string& pointer,
                     const std::string& problem) {
  return printable(document) + ":" + std::to_string(position.line) + ":" +
         std::to_string(position.column) + ": " + problem +
         (pointer.empty() ? "" : " (at " + printable(pointer) + ")");
}

}  // namespace

SchemaError::SchemaError(const std::string& document, Position position, std::string pointer,
                         std::string problem)
    : std::runtime_error(describe(document, position, pointer, problem)),
      pointer_(std::move(pointer)),
      problem_(std::move(problem)) {}

Schema Schema::parse(std::string_view text, const SchemaOptions& options) {
  return Schema(std::make_shared<const schema::Program>(text, options));
}

void Schema::require_constraints() const {
  if (const auto& mistake = program_->mistake()) throw SchemaError(*mistake);
}

json::Value Schema::source() const {
  return program_->source();
}

}  // namespace holdform
