#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/judging.hpp"
#include "cli/log_judge.hpp"
#include "files/input.hpp"
#include "report/summary.hpp"

namespace holdform::cli {

namespace {

void warn_of_absent_fields(const analysis::Tally& tally) {
  for (std::size_t index = 0; index < tally.fields().size(); ++index) {
    const auto lacks_it = [&](const auto& group) { return group.first[index] == "null"; };
    if (std::all_of(tally.groups().begin(), tally.groups().end(), lacks_it)) {
      print_warning(fmt::format("--by: no record has \"{}\"", tally.fields()[index]));
    }
  }
}

class Analyze : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "analyze",
        "Explain why the responses in a log fail",
        "  holdform analyze calls.jsonl --schema invoice.json\n"
        "  holdform analyze calls.jsonl --schema schemas/ --by model,task --json\n"
        "  holdform analyze app.jsonl --schema invoice.json --field response=/llm/text",
        {{"LOG", "", "JSONL files with a \"response\" on each line; - is standard input", &logs_,
          true},
         {"--schema", "FILE|DIR",
          "One schema, or a folder with NAME.json for each record's \"schema\"", &schema_, true},
         {.name = "--by",
          .value_name = "FIELDS",
          .help = "Group by these fields; the default is model,schema",
          .target = &group_by_,
          .comma_separated = true},
         {"--field", "NAME=POINTER", "Read a field from another place in the record; repeatable",
          &fields_},
         {"--all", "", "List every group, not only the worst", &all_},
         {"--json", "", "Print the report as JSON", &json_},
         {"--verdicts", "FILE", "Write one verdict a line, in input order", &verdicts_}}};
    judging_.declare(usage.options);
    return usage;
  }

  ExitStatus run() override {
    const LogJudge::Settings settings{judging_.diagnose_options(), field_map(), group_by()};
    const std::vector<std::filesystem::path> logs(logs_.begin(), logs_.end());
    for (const auto& log : logs) files::require_readable(log);
    io::SchemaSet schemas(schema_, judging_.schema_loader());
    std::optional<io::OutputFile> verdicts;
    if (!verdicts_.empty()) verdicts.emplace(verdicts_).protect(logs);

    LogJudge judge(settings, schemas, verdicts ? &*verdicts : nullptr);
    for (const auto& log : logs) judge.judge(log);
    const analysis::Tally& tally = judge.finish();
    if (tally.groups().empty()) {
      throw UsageError(
          "no record could be judged. A log has one JSON object a line, with the model's text in "
          "\"response\"; --field response=POINTER names another place");
    }
    if (verdicts) {
      // Only now is it known which schemas the records named.
      verdicts->protect(schemas.files_read());
      verdicts->commit();
    }
    print(tally);
    return ExitStatus::success;
  }

 private:
  [[nodiscard]] io::FieldMap field_map() const {
    io::FieldMap map;
    for (const std::string& text : fields_) {
      const auto [name, source] = split_assignment(text, "--field NAME=POINTER");
      map[name] = source;
    }
    return map;
  }

  [[nodiscard]] std::vector<std::string> group_by() const {
    if (group_by_.empty()) return {"model", "schema"};
    std::vector<std::string> fields;
    for (std::string field : group_by_) {
      field.erase(0, field.find_first_not_of(' '));
      if (std::find(fields.begin(), fields.end(), field) == fields.end()) fields.push_back(field);
    }
    return fields;
  }

  void print(const analysis::Tally& tally) const {
    if (!group_by_.empty()) warn_of_absent_fields(tally);
    if (json_) {
      print_json(tally.to_json(json_indent()));
      return;
    }
    report::SummaryOptions options{.palette = palette_for(stdout)};
    if (all_) options.max_groups = tally.groups().size();
    io::write_standard_output(report::render_summary(tally, options));
  }

  std::vector<std::string> logs_;
  std::string schema_;
  std::vector<std::string> group_by_;
  std::vector<std::string> fields_;
  std::string verdicts_;
  bool all_ = false;
  bool json_ = false;
  JudgingOptions judging_;
};

}  // namespace

std::unique_ptr<Command> make_analyze() {
  return std::make_unique<Analyze>();
}

}  // namespace holdform::cli
