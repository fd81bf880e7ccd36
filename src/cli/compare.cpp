#include "cli/command.hpp"
#include "cli/schema_source.hpp"
#include "cli/surveying.hpp"
#include "report/summary.hpp"

namespace holdform::cli {

namespace {

class Compare : public Command {
 public:
  Usage usage() override {
    return {"compare", "Show what a change of schema would fix and break",
            "  holdform compare calls.jsonl --schema invoice.json --against invoice-v2.json\n"
            "  holdform compare logs/ --schema schemas/ --against schemas-v2/ --json",
            surveying_.declare(
                {{"--against", "FILE|DIR", "The changed schema or schemas", &against_, true}})};
  }

  ExitStatus run() override {
    const survey::Job job = surveying_.job();
    io::SchemaSet before = open_schemas(surveying_.schema_path(), surveying_.schema_loader());
    io::SchemaSet after = open_schemas(against_, surveying_.schema_loader());
    ProgressBar bar;
    const analysis::Comparison comparison =
        survey::compare(job, before, after, Surveying::observer(bar)).report();
    bar.erase();

    Surveying::require_records(comparison.total.after, comparison.skipped);
    std::vector<const analysis::Group*> groups;
    for (const analysis::Shift& shift : comparison.groups) groups.push_back(&shift.after);
    surveying_.warn_of_absent_fields(comparison.by, groups);
    surveying_.print(comparison, report::render_comparison);
    return surveying_.status(comparison.total.after);
  }

 private:
  Surveying surveying_;
  std::string against_;
};

}  // namespace

std::unique_ptr<Command> make_compare() {
  return std::make_unique<Compare>();
}

}  // namespace holdform::cli
