#include <fmt/core.h>

#include <algorithm>

#include "batch/journal_lock.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/model_options.hpp"
#include "cli/monitor.hpp"
#include "cli/protection.hpp"
#include "files/output.hpp"
#include "study/rendering.hpp"
#include "study/runner.hpp"

namespace holdform::cli {

namespace {

std::size_t open_runs(const std::vector<study::Run>& runs) {
  return std::size_t(std::count_if(runs.begin(), runs.end(), [](const study::Run& run) {
    return run.state == study::Run::State::open;
  }));
}

class Study : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "study",
        "Compare models, schemas and prompts on your questions",
        "  holdform study examples/study/pipeline.toml --model openai/MODEL --dry-run\n"
        "  holdform study plan.toml --journal study.jsonl --max-calls 500",
        {{"PLAN", "", "A TOML file of questions, steps and arms", &plan_, true},
         {"--model", "PROVIDER/NAME", "In place of the plan's models; repeatable", &models_},
         {"--field", "ROLE=NAME",
          "The field of each question that is its source or its expected answer", &fields_},
         {"--encoding", "NAME", "Of the questions, if not UTF-8", &encoding_},
         {"--base-url", "URL", "The address of every model, as its SDK takes it", &base_url_},
         providers_.declare(),
         {"--journal", "FILE", "Every answer, to resume from; default PLAN's name + .journal.jsonl",
          &journal_},
         {"--max-calls", "N", "Send at most N requests now, retries included", &max_calls_},
         {"--dry-run", "", "Check the plan and count its calls, and send nothing", &dry_run_},
         {"--all", "", "Also show pairs of arms that differ in several things", &all_},
         {"--json", "", "Print the report as JSON", &json_}}};
    network_.declare(usage.options);
    return usage;
  }

  ExitStatus run() override {
    const net::Limits limits = network_.limits();
    const std::uint64_t max_calls = call_limit(max_calls_);
    const bool sends = !dry_run_ && max_calls > 0;
    const study::Design design(
        read_plan(),
        {.base_url = base_url_, .key_optional = !sends, .providers = providers_.read()},
        read_environment);
    for (const std::string& message : design.left_out()) print_warning(message);
    std::vector<study::Run> runs = study::lay_out_runs(design);
    const std::filesystem::path path =
        journal_.empty() ? std::filesystem::path(plan_).replace_extension(".journal.jsonl")
                         : std::filesystem::path(journal_);
    require_separate({&path, 1}, design.files_read());
    if (dry_run_ && !std::filesystem::exists(path)) return announce(design, runs);
    batch::Journal journal(path);
    Monitor monitor("journal", [&](const batch::Progress& now) -> Monitor::Bar {
      return {1 - double(open_runs(runs)) / double(runs.size()),
              terminal::counted(now.answers, "answer")};
    });
    // A command that sends nothing may look at a study that is running.
    std::optional<batch::JournalLock> lock;
    if (sends) lock.emplace(path);
    study::replay(journal, path, design, runs);
    announce(design, runs);
    if (dry_run_) return ExitStatus::success;

    batch::Supervisor supervisor(&journal, monitor, max_calls);
    study::Runner runner(design, runs, supervisor);
    if (open_runs(runs) > 0) supervisor.run(runner, limits);
    const bool is_done = open_runs(runs) == 0;
    const ExitStatus status = monitor.conclude(
        supervisor.progress(), is_done ? ExitStatus::success : ExitStatus::negative_answer);
    print_note(fmt::format("{} made. The journal is {}",
                           terminal::counted(supervisor.progress().calls, "call"), path.string()));
    if (!is_done) {
      print_note(fmt::format("{}Run the same command again to resume.",
                             supervisor.reached_max_calls() ? "Stopped at --max-calls. " : ""));
    }
    if (monitor.has_rescued() || batch::StopSignals::noted()) return status;
    const study::Findings findings = study::summarize(design, runs);
    if (json_) {
      print_json(study::to_json(findings, json_indent()));
    } else {
      files::write_standard_output(study::render(findings, {all_, palette_for(stdout)}));
    }
    return status;
  }

 private:
  [[nodiscard]] study::PlanFile read_plan() const {
    study::PlanFile file = study::read_plan_file(plan_);
    file.encoding = encoding_;
    std::vector<std::string> sources;
    for (const std::string& text : fields_) {
      const auto [role, field] = split_assignment(text, "--field source=NAME or expected=NAME");
      if (role == "expected") {
        file.expected = {field};
      } else {
        sources.push_back(text);
      }
    }
    if (!sources.empty()) file.source = {source_field(sources)};
    if (!models_.empty()) file.models.clear();
    for (const std::string& model : models_) {
      if (std::count(models_.begin(), models_.end(), model) > 1) {
        throw UsageError(fmt::format("--model {} is given twice", model));
      }
      file.models.push_back({model});
    }
    return file;
  }

  ExitStatus announce(const study::Design& design, const std::vector<study::Run>& runs) const {
    std::uint64_t steps = 0;
    std::uint64_t most = 0;
    for (const study::Run& run : runs) {
      if (run.state != study::Run::State::open) continue;
      const std::uint64_t left = design.step_count() - run.values.size();
      steps += left;
      most += left * design.max_attempts() - run.attempts;
    }
    print_note(fmt::format("{} of {} to do.", terminal::grouped(open_runs(runs)),
                           terminal::counted(runs.size(), "run")));
    print_note(fmt::format("{} if no answer fails, and at most {} besides transport retries.",
                           terminal::counted(steps, "call"), terminal::grouped(most)));
    if (dry_run_ && json_) {
      print_json(fmt::format(R"({{"runs_left":{},"calls":{},"most_calls":{}}})", open_runs(runs),
                             steps, most));
    }
    return ExitStatus::success;
  }

  std::string plan_;
  std::vector<std::string> models_;
  std::vector<std::string> fields_;
  std::string base_url_;
  std::string encoding_;
  std::string journal_;
  std::string max_calls_;
  bool dry_run_ = false;
  bool all_ = false;
  bool json_ = false;
  ProvidersOption providers_;
  NetworkOptions network_;
};

}  // namespace

std::unique_ptr<Command> make_study() {
  return std::make_unique<Study>();
}

}  // namespace holdform::cli
