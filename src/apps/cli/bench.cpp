#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "batch/journal_lock.hpp"
#include "bench/cross_check.hpp"
#include "bench/runner.hpp"
#include "bench/views.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/judging.hpp"
#include "cli/model_options.hpp"
#include "cli/monitor.hpp"
#include "cli/protection.hpp"
#include "cli/schema_source.hpp"
#include "files/output.hpp"
#include "yaml/reader.hpp"

namespace holdform::cli {

namespace {

class Bench : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "bench",
        "Measure how models meet eight hard schemas",
        "  holdform bench --model ollama/MODEL --runs 6\n"
        "  holdform bench --model openai/MODEL --model anthropic/MODEL \\\n"
        "    --journal bench.jsonl --max-calls 1000 --html bench.html",
        {{"--model", "PROVIDER/NAME", "A model to measure; repeatable", &models_, true},
         {"--runs", "N", "Runs of each cell, shared out over its prompts; default 20", &runs_},
         {"--arm", "ARM", "raw, holdform, or both (the default)", &arm_},
         {"--schema", "FILE", "A schema of your own, beside S1 to S8; repeatable", &schema_files_},
         {"--prompts", "FILE", "JSONL or CSV with `prompt`; one for each --schema", &prompt_files_},
         {"--only", "NAMES", "Only these schemas, such as S1,S3", &only_, false, true},
         {"--price", "MODEL=IN,OUT", "The price of a million tokens; repeatable", &prices_},
         {"--cross-check", "", "Also ask Ajv and Hyperjump, through Node.js", &cross_check_},
         {"--max-calls", "N", "Send at most this many requests, retries included", &max_calls_},
         {"--journal", "FILE", "Append every answer. Running it again resumes", &journal_},
         {"--html", "FILE", "Write the heat map as one self-contained page", &html_},
         {"--json", "", "Print the cells as JSON", &json_}}};
    asking_.declare(usage.options);
    // A cell measures one model.
    std::erase_if(usage.options, [](const Option& option) { return option.name == "--fallback"; });
    network_.declare(usage.options);
    return usage;
  }

  ExitStatus run() override {
    const net::Limits limits = network_.limits();
    const std::uint64_t max_calls = call_limit(max_calls_);
    inputs_ = {limits.ca_file};
    load_schemas();
    exchange::Options options = asking_.options();
    bench::Grid grid = make_grid(options);
    std::optional<bench::CrossCheck> cross_check;
    if (cross_check_) cross_check.emplace(schemas_);

    protect_files();
    std::optional<files::OutputFile> page;
    if (!html_.empty()) page.emplace(html_);
    std::optional<batch::Journal> journal;
    if (!journal_.empty()) journal.emplace(journal_);
    // A link to a file that did not exist shows only now where it leads.
    protect_files();
    // Its runs are neither paid for again, nor added up with runs of another kind.
    if (journal && !options.enforce_limits && bench::always_enforced_limits(*journal)) {
      print_note(
          "The journal is from a release that enforced limits, so this run goes on with "
          "--enforce-limits. To measure without it, name a new journal.");
      options.enforce_limits = true;
      grid = make_grid(options);
    }

    Monitor monitor("journal", [&](const batch::Progress&) -> Monitor::Bar {
      const std::uint64_t left = grid.runs_left();
      return {1 - double(left) / double(total_runs(grid)),
              terminal::counted(left, "run") + " left"};
    });
    const ExitStatus status =
        measure(grid, journal ? &*journal : nullptr, monitor, limits, max_calls);
    if (monitor.has_rescued() || batch::StopSignals::noted()) return status;
    if (cross_check) cross_check->review(grid);
    report(grid, page ? &*page : nullptr);
    return status;
  }

 private:
  static std::uint64_t total_runs(const bench::Grid& grid) {
    return grid.cells.size() * grid.cells.front().results.size();
  }

  void protect_files() const {
    require_separate(std::array<std::filesystem::path, 2>{html_, journal_}, inputs_);
    require_fit_for_page(html_);
  }

  void load_schemas() {
    if (!prompt_files_.empty() && prompt_files_.size() != schema_files_.size()) {
      throw UsageError("give one --prompts for each --schema, in the same order, or none");
    }
    prompt_files_.resize(schema_files_.size());
    schemas_ = bench::built_in_schemas();
    for (std::size_t index = 0; index < schema_files_.size(); ++index) {
      add_schema(schema_files_[index], prompt_files_[index]);
    }
    for (const std::string& name : only_) {
      if (!has_schema(name)) throw UsageError("--only: no schema has the name \"" + name + "\"");
    }
    std::erase_if(schemas_, [&](const bench::BenchSchema& known) {
      return !only_.empty() && std::find(only_.begin(), only_.end(), known.name) == only_.end();
    });
  }

  void add_schema(const std::string& schema, const std::string& prompts) {
    files::SchemaLoader loader({}, {}, yaml::read_schema);
    const logs::SchemaSet::Member source = open_schema(schema, loader);
    const std::string name = schema == "-" ? "schema" : schema_name(schema);
    if (has_schema(name))
      throw UsageError("two schemas have the name " + name + "; rename one file");
    schemas_.push_back(bench::own_schema(name, source.schema, prompts));
    inputs_.insert(inputs_.end(), {source.file, prompts});
    for (const auto& file : loader.files_read()) inputs_.push_back(file);
  }

  [[nodiscard]] bool has_schema(const std::string& name) const {
    return std::any_of(schemas_.begin(), schemas_.end(),
                       [&](const bench::BenchSchema& known) { return known.name == name; });
  }

  [[nodiscard]] std::vector<bench::Arm> arms() const {
    if (arm_ == "both") return {bench::Arm::raw, bench::Arm::holdform};
    if (arm_ == "raw") return {bench::Arm::raw};
    if (arm_ == "holdform") return {bench::Arm::holdform};
    throw UsageError("--arm takes raw, holdform, both; not \"" + arm_ + "\"");
  }

  [[nodiscard]] std::map<std::string, std::optional<bench::Price>> prices() const {
    std::map<std::string, std::optional<bench::Price>> prices;
    for (const std::string& model : models_) {
      if (!prices.emplace(model, std::nullopt).second) throw UsageError(model + " is given twice");
    }
    for (const std::string& text : prices_) {
      const auto [model, both] = split_assignment(text, "--price MODEL=IN,OUT");
      const std::size_t comma = both.find(',');
      if (comma == 0 || comma == std::string::npos || comma + 1 == both.size()) {
        throw UsageError("--price takes MODEL=IN,OUT; not \"" + text + "\"");
      }
      if (!prices.contains(model)) throw UsageError("--price: " + model + " is not a --model");
      prices[model] = bench::Price{real_number("--price", both.substr(0, comma), 0, 1e9),
                                   real_number("--price", both.substr(comma + 1), 0, 1e9)};
    }
    return prices;
  }

  [[nodiscard]] bench::Grid make_grid(exchange::Options options) const {
    const std::size_t runs = whole_number("--runs", runs_, 1, 10'000);
    const auto price_of = prices();
    bench::Grid grid{.models = models_.size(), .schemas = schemas_.size(), .arms = arms().size()};
    for (const std::string& model : models_) {
      if (!options.access.key_command.empty() &&
          model.substr(0, model.find('/')) != models_[0].substr(0, models_[0].find('/'))) {
        throw UsageError(
            "--key-command serves one provider; for several, set HOLDFORM_KEY_COMMAND_PROVIDER");
      }
      options.model = model;
      for (const bench::BenchSchema& subject : schemas_) {
        for (const bench::Arm arm : arms()) {
          grid.cells.emplace_back(subject, arm, options, read_environment, runs).price =
              price_of.at(model);
        }
      }
    }
    return grid;
  }

  void announce(const bench::Grid& grid) const {
    std::uint64_t least = 0;
    std::uint64_t most = 0;
    for (const bench::Cell& cell : grid.cells) {
      const std::uint64_t left = cell.results.size() - cell.figures().runs;
      const exchange::Options& options = cell.plan.options();
      const unsigned reasoning = options.think_first ? 1 : 0;
      least += left * (1 + reasoning);
      most += left * (options.max_attempts + reasoning);
    }
    std::string words = terminal::counted(least, "call") + " to make";
    if (most > least) words += ", or up to " + terminal::grouped(most) + " if answers fail";
    if (const std::uint64_t done = total_runs(grid) - grid.runs_left(); done > 0) {
      words += "; the journal holds " + terminal::counted(done, "run");
    }
    if (!max_calls_.empty()) words += "; stopping at " + max_calls_;
    print_note(words + ".");
  }

  [[nodiscard]] ExitStatus measure(bench::Grid& grid, batch::Journal* journal, Monitor& monitor,
                                   const net::Limits& limits, std::uint64_t max_calls) const {
    const batch::JournalLock lock(journal_);
    batch::Supervisor supervisor(journal, monitor, max_calls);
    bench::Runner runner(grid, journal, supervisor);
    announce(grid);
    supervisor.run(runner, limits);
    const std::uint64_t left = grid.runs_left();
    const ExitStatus status = monitor.conclude(
        supervisor.progress(), left == 0 ? ExitStatus::success : ExitStatus::negative_answer);
    if (left > 0) {
      print_note(fmt::format("Stopped{} with {} left. {}",
                             supervisor.reached_max_calls() ? " at --max-calls" : "",
                             terminal::counted(left, "run"),
                             journal == nullptr ? "With --journal, a run can be resumed."
                                                : "Run it again to resume."));
    }
    return status;
  }

  void report(const bench::Grid& grid, files::OutputFile* page) const {
    // A page from an earlier run is worth more than an empty one.
    const bool has_results = grid.runs_left() < total_runs(grid);
    if (json_) {
      print_json(bench::to_json(grid, json_indent()));
    } else if (has_results) {
      files::write_standard_output(bench::to_text(grid, palette_for(stdout)));
    }
    if (page != nullptr && has_results) {
      page->write(bench::to_html(grid));
      page->commit();
    }
  }

  std::vector<std::string> models_;
  std::string runs_ = "20";
  std::string arm_ = "both";
  std::vector<std::string> schema_files_;
  std::vector<std::string> prompt_files_;
  std::vector<std::string> only_;
  std::vector<std::string> prices_;
  std::string max_calls_;
  std::string journal_;
  std::string html_;
  bool cross_check_ = false;
  bool json_ = false;
  AskingOptions asking_;
  NetworkOptions network_;
  std::vector<bench::BenchSchema> schemas_;
  std::vector<std::filesystem::path> inputs_;
};

}  // namespace

std::unique_ptr<Command> make_bench() {
  return std::make_unique<Bench>();
}

}  // namespace holdform::cli
