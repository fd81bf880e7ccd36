#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "batch/journal_lock.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/extract_monitor.hpp"
#include "cli/extract_options.hpp"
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

class StudyMonitor final : public batch::Watcher {
 public:
  explicit StudyMonitor(const std::vector<study::Run>& runs) : runs_(runs) {}

  bool goes_on(const batch::Progress& progress) override {
    if (bar_.is_due()) {
      bar_.draw(1 - double(open_runs(runs_)) / double(runs_.size()),
                terminal::counted(progress.answers, "answer"));
    }
    return !DeferredInterrupt::noted();
  }

  void notice(std::string_view message) override {
    bar_.erase();
    if (told_.emplace(message).second) print_note(message);
  }

  void failed(std::string_view run, const exchange::Error& error) override {
    bar_.erase();
    has_failures_ = true;
    if (told_.insert(error.message).second) {
      print_warning(fmt::format("run {}: {}", run, error.message));
    }
  }

  void rescue(std::string_view line) override { notice(line); }

  [[nodiscard]] ExitStatus conclude(const batch::Progress& progress) {
    bar_.erase();
    if (progress.stopped_by) print_error(progress.stopped_by->message);
    if (!progress.file_fault.empty()) print_error(progress.file_fault);
    if (progress.stopped_by || has_failures_) return ExitStatus::provider_failure;
    if (!progress.file_fault.empty()) return ExitStatus::unusable_input;
    return open_runs(runs_) > 0 ? ExitStatus::negative_answer : ExitStatus::success;
  }

 private:
  const std::vector<study::Run>& runs_;
  DeferredInterrupt interrupt_;
  ProgressBar bar_;
  std::set<std::string> told_;
  bool has_failures_ = false;
};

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
         {"--base-url", "URL", "The address of every model, as its SDK takes it", &base_url_},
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
    batch::CallCap cap = call_cap();
    const study::Design design(read_plan(),
                               {.base_url = base_url_, .key_optional = dry_run_ || cap.is_spent()},
                               read_environment);
    std::vector<study::Run> runs = study::lay_out_runs(design);
    const std::filesystem::path path =
        journal_.empty() ? std::filesystem::path(plan_).replace_extension(".journal.jsonl")
                         : std::filesystem::path(journal_);
    require_separate({&path, 1}, design.files_read());
    if (dry_run_ && !std::filesystem::exists(path)) return announce(design, runs);
    batch::Journal journal(path);
    // A command that sends nothing may look at a study that is running.
    std::optional<batch::JournalLock> lock;
    if (!dry_run_ && !cap.is_spent()) lock.emplace(path);
    study::replay(journal, path, design, runs);
    if (dry_run_) return announce(design, runs);
    announce(design, runs);

    const ExitStatus status = ask(design, runs, journal, cap, limits);
    print_note(fmt::format("{} made. The journal is {}", terminal::counted(cap.calls(), "call"),
                           path.string()));
    if (open_runs(runs) > 0) {
      print_note(fmt::format("{}Run the same command again to resume.",
                             cap.is_spent() ? "Stopped at --max-calls. " : ""));
    }
    const study::Findings findings = study::weigh(design, runs);
    if (json_) {
      print_json(study::to_json(findings, json_indent()));
    } else {
      files::write_standard_output(study::render(findings, {all_, palette_for(stdout)}));
    }
    return status;
  }

 private:
  static ExitStatus ask(const study::Design& design, std::vector<study::Run>& runs,
                        batch::Journal& journal, batch::CallCap& cap, const net::Limits& limits) {
    StudyMonitor monitor(runs);
    return monitor.conclude(study::Runner(design, runs, journal, cap, monitor).run(limits));
  }

  [[nodiscard]] batch::CallCap call_cap() const {
    if (max_calls_.empty()) return batch::CallCap();
    std::uint64_t most = 0;
    const char* const end = max_calls_.data() + max_calls_.size();
    const auto parsed = std::from_chars(max_calls_.data(), end, most);
    if (parsed.ec != std::errc() || parsed.ptr != end) {
      throw UsageError(fmt::format("--max-calls takes a whole number; not \"{}\"", max_calls_));
    }
    return batch::CallCap(most);
  }

  [[nodiscard]] study::PlanFile read_plan() const {
    study::PlanFile file = study::read_plan_file(plan_);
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
  std::string base_url_;
  std::string journal_;
  std::string max_calls_;
  bool dry_run_ = false;
  bool all_ = false;
  bool json_ = false;
  NetworkOptions network_;
};

}  // namespace

std::unique_ptr<Command> make_study() {
  return std::make_unique<Study>();
}

}  // namespace holdform::cli
