#include "cli/command.hpp"
#include "cli/report_options.hpp"
#include "cli/schema_source.hpp"
#include "terminal/summary.hpp"

namespace holdform::cli {

namespace {

class Compare : public Command {
 public:
  Usage usage() override {
    return {"compare", "Show what a change of schema would fix and break",
            "  holdform compare calls.jsonl --schema invoice.json --against invoice-v2.json\n"
            "  holdform compare logs/ --schema schemas/ --against schemas-v2/ --json",
            reporting_.declare(
                {{"--against", "FILE|DIR", "The changed schema or schemas", &against_, true}})};
  }

  ExitStatus run() override {
    const analyze::Job job = reporting_.job();
    logs::SchemaSet before = reporting_.schemas();
    logs::SchemaSet after = open_schemas(against_, reporting_.schema_loader());
    ProgressBar bar;
    const statistics::Comparison comparison =
        analyze::compare(job, before, after, reporting_.observer(bar)).report();
    bar.erase();

    ReportOptions::require_records(comparison.total.after, comparison.skips, comparison.selection);
    ReportOptions::require_scores(comparison.total.after, comparison.scoring);
    std::vector<const statistics::Group*> groups;
    for (const statistics::Shift& shift : comparison.groups) groups.push_back(&shift.after);
    reporting_.warn_of_absent_fields(comparison.by, groups);
    reporting_.print(comparison, terminal::render_comparison);
    return reporting_.status(comparison.total.after, comparison.skips);
  }

 private:
  ReportOptions reporting_;
  std::string against_;
};

}  // namespace

std::unique_ptr<Command> make_compare() {
  return std::make_unique<Compare>();
}

}  // namespace holdform::cli
