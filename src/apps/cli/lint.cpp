#include "lint/lint.hpp"

#include <algorithm>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/dialect_option.hpp"
#include "cli/judging.hpp"
#include "cli/schema_source.hpp"
#include "files/output.hpp"
#include "terminal/problems.hpp"

namespace holdform::cli {

namespace {

class Lint : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "lint",
        "Say what a provider will reject or not enforce",
        "  holdform lint invoice.json\n"
        "  holdform lint invoice.json --for openai-strict\n"
        "  holdform lint --table openai-strict > mine.json",
        {{"SCHEMA", "",
          "A JSON Schema, a tool definition, or a Python MODULE:CLASS; - is standard input",
          &file_},
         dialect_.option("List the problems for one provider"),
         {"--table", "DIALECT", "Print a built-in dialect's table, and lint nothing", &table_},
         {"--json", "", "Print the problems as JSON", &json_}}};
    std::vector<Option> judging;
    judging_.declare(judging);
    for (Option& option : judging) {
      if (option.name == "--draft" || option.name == "--ref-dir") {
        usage.options.push_back(std::move(option));
      }
    }
    return usage;
  }

  ExitStatus run() override {
    if (file_.empty() == table_.empty()) throw UsageError("give either a SCHEMA or --table");
    if (!table_.empty()) return print_table();
    const std::optional<dialect::Dialect> dialect = dialect_.load();
    files::SchemaLoader loader = judging_.schema_loader();
    if (!names_a_class(file_)) opened_ = loader.read(file_);
    const std::string text = opened_ ? opened_->json() : import_class(file_).text;
    const terminal::NamedText source{opened_ ? opened_->name() : file_,
                                     opened_ ? opened_->written() : text};
    const lint::Linter linter = read({source.name, text}, loader);
    if (!dialect) {
      lint::Overview overview = linter.overview();
      place_as_written(overview.advice);
      print(json_ ? lint::to_json(overview, json_indent())
                  : terminal::render_overview(overview, source, palette_for(stdout)));
      return ExitStatus::success;
    }
    std::vector<lint::Problem> problems = linter.problems(*dialect);
    place_as_written(problems);
    print(json_ ? lint::to_json(problems, json_indent())
                : terminal::render_problems(problems, *dialect, source, palette_for(stdout)));
    return dialect::accepted(problems) ? ExitStatus::success : ExitStatus::negative_answer;
  }

 private:
  void place_as_written(std::vector<lint::Problem>& problems) const {
    if (!opened_) return;
    for (lint::Problem& problem : problems) problem.span = opened_->written_span(problem.span);
    std::stable_sort(problems.begin(), problems.end(), [](const auto& left, const auto& right) {
      return left.span.begin < right.span.begin;
    });
  }

  [[nodiscard]] lint::Linter read(terminal::NamedText source, files::SchemaLoader& loader) const {
    try {
      return {file_, std::string(source.text), [this, &loader](std::string_view text) {
                return loader.compile(file_, text, opened_ ? &*opened_ : nullptr);
              }};
    } catch (const json::ParseError& error) {
      throw FileError(source.name, std::string("the schema is not JSON: ") + error.what());
    }
  }

  [[nodiscard]] ExitStatus print_table() const {
    const std::string_view table = dialect::built_in_table(table_);
    if (table.empty()) {
      throw UsageError("--table takes " + dialect_names() + "; not \"" + table_ + "\"");
    }
    files::write_standard_output(table);
    return ExitStatus::success;
  }

  void print(const std::string& result) const {
    if (json_) {
      print_json(result);
    } else {
      files::write_standard_output(result);
    }
  }

  std::string file_;
  /// Nothing for a class.
  std::optional<files::SchemaFile> opened_;
  std::string table_;
  bool json_ = false;
  DialectOption dialect_;
  JudgingOptions judging_;
};

}  // namespace

std::unique_ptr<Command> make_lint() {
  return std::make_unique<Lint>();
}

}  // namespace holdform::cli
