#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/judging.hpp"
#include "cli/schema_source.hpp"
#include "files/input.hpp"
#include "json/writer.hpp"
#include "terminal/text.hpp"

namespace holdform::cli {

namespace {

std::string schema_and_changes(const compile::Compilation& compilation) {
  std::string text;
  json::Writer out(text, json_indent());
  out.begin_object().key("schema").value(compilation.compiled()).key("changes").begin_array();
  for (const compile::Change& change : compilation.changes()) {
    out.begin_object().key("kind").string(change.kind).key("path").string(change.path);
    out.key("message").string(change.message).end_object();
  }
  out.end_array().end_object();
  return text;
}

std::string changes_as_lines(const compile::Compilation& compilation) {
  std::string text;
  for (const compile::Change& change : compilation.changes()) {
    text += fmt::format("change[{}]{}{}: {}\n", change.kind, change.path.empty() ? "" : " at ",
                        terminal::printable(change.path), terminal::printable(change.message));
  }
  return text;
}

json::Document read_value(const std::string& file) {
  files::Input input(file);
  try {
    auto document = json::Document::parse(input.read_text(max_response_bytes));
    if (document.has_duplicate_keys()) throw UsageError(input.name() + ": a key is written twice");
    return document;
  } catch (const json::ParseError& error) {
    throw UsageError(input.name() + ": " + error.what());
  }
}

class Compile : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "compile",
        "Print a schema as one provider accepts it",
        "  holdform compile invoice.json --for openai-strict\n"
        "  holdform compile invoice.json --for openai-strict --value example.json",
        {{"SCHEMA", "", "A JSON Schema, a tool definition, or a Python MODULE:CLASS", &schema_,
          true},
         {"--value", "FILE", "Print this value as the model would have to write it", &value_},
         {"--enforce-limits", "",
          "Keep ranges, lengths, counts and patterns as keywords, even if that bends a value",
          &enforce_limits_},
         {"--with-source", "", "Let every field be null, as extract does with --source",
          &with_source_},
         {"--json", "", "Print the schema and the changes as one object", &json_}}};
    reading_.declare(usage.options, "The dialect", true);
    return usage;
  }

  ExitStatus run() override {
    if (schema_ == "-" && value_ == "-") {
      throw UsageError("the schema and the value cannot both be standard input");
    }
    std::optional<compile::Target> target = reading_.target();
    if (!target) throw UsageError("--for takes one of " + dialect_names() + ", or a file");
    target->options.enforce_limits = enforce_limits_;
    target->options.with_source = with_source_;
    files::SchemaLoader loader = reading_.schema_loader();
    const Schema schema = open_schema(schema_, loader).schema;
    schema.require_constraints();
    try {
      print(compile::Compilation(schema, target->dialect, target->options));
    } catch (const compile::Refusal& refusal) {
      print_error(refusal.what());
      return ExitStatus::negative_answer;
    }
    return ExitStatus::success;
  }

 private:
  void print(const compile::Compilation& compilation) const {
    if (!value_.empty()) {
      print_json(compilation.write(read_value(value_).root(), json_indent()));
    } else if (json_) {
      print_json(schema_and_changes(compilation));
    } else {
      print_diagnostics(changes_as_lines(compilation));
      print_json(json::to_string(compilation.compiled(), json_indent()));
    }
  }

  std::string schema_;
  std::string value_;
  bool enforce_limits_ = false;
  bool with_source_ = false;
  bool json_ = false;
  SchemaReading reading_;
};

}  // namespace

std::unique_ptr<Command> make_compile() {
  return std::make_unique<Compile>();
}

}  // namespace holdform::cli
