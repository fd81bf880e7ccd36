#include "cli/extract_single.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <utility>

#include "cli/console.hpp"
#include "cli/extract_review.hpp"
#include "holdform/files.hpp"
#include "net/driver.hpp"
#include "terminal/evidence.hpp"
#include "terminal/findings.hpp"

namespace holdform::cli {

namespace {

using exchange::Attempt;
using exchange::Task;

void print_notices(Task& task) {
  for (const exchange::Notice& notice : task.take_notices()) print_note(notice.message);
}

class OnePrompt final : public net::Work {
 public:
  OnePrompt(Task task, SingleOutput output) : unstarted_(std::move(task)), output_(output) {}

  std::optional<Task> next() override { return std::exchange(unstarted_, std::nullopt); }
  std::optional<std::chrono::milliseconds> wants_stop() override { return std::nullopt; }

  void advanced(Task& task, bool finished) override {
    const exchange::Attempts attempts = task.take_attempts();
    const exchange::Result& result = task.result();
    const bool is_merged = finished && !result.error && !result.failed_part;
    for (const Attempt& attempt : attempts) {
      record(attempt, is_merged && &attempt == &attempts.back().get());
      if (finished || output_.as_json || !is_asked_again(attempt)) continue;
      print_findings(attempt, attempt.prompt->part);
      print_note("Asking again.");
    }
    print_notices(task);
    if (!finished) return;
    print_result(task);
    if (output_.review != nullptr) output_.review->write(review_of(task));
  }

  [[nodiscard]] ExitStatus status() const { return status_; }

 private:
  /// Unlike a batch, this goes on if the journal cannot be written, since it could not resume.
  void record(const Attempt& attempt, bool closes) {
    try {
      if (output_.journal == nullptr) return;
      output_.journal->record(attempt,
                              output_.part_log != nullptr ? output_.part_log->member(closes) : "");
      output_.journal->sync();
    } catch (const FileError& fault) {
      print_error(fault.what());
      status_ = ExitStatus::unusable_input;
    }
  }

  /// The findings of an opinion are not shown, since its value is not the one that is given out.
  static bool is_asked_again(const Attempt& attempt) {
    if (attempt.number == 0 || attempt.unjudged || attempt.prompt->opinion > 0) return false;
    // The task goes on after a part has failed, while other parts are under way.
    return !attempt.prompt->part || !attempt.feedback.empty();
  }

  static void print_findings(const Attempt& attempt,
                             const std::optional<exchange::PartOfSource>& part,
                             bool is_merged = false) {
    if (attempt.verdict.findings().empty()) return;
    std::string name = is_merged ? "the merged value" : fmt::format("attempt {}", attempt.number);
    if (part) name.insert(0, fmt::format("part {}, ", part->number));
    print_diagnostics(attempt.plan->redact_data(
        terminal::render_findings(attempt.verdict, {name, attempt.response}, palette_for(stderr))));
  }

  /// Nothing is wrong with the shape of such an answer, so the user may not see why it is withheld.
  static void explain_doubts(const Verdict& verdict) {
    const auto is_other_fault = [](const Finding& finding) {
      return finding.withholds_value() && finding.category() != Category::ungrounded &&
             finding.category() != Category::disputed;
    };
    if (std::ranges::any_of(verdict.findings(), is_other_fault)) return;
    print_note(
        "The answer fits the schema, but is still in doubt, so there is no value. --json shows it "
        "as \"rejected\", and --doubts warn accepts it with warnings.");
  }

  void print_result(const Task& task) {
    const exchange::Result& result = task.result();
    if (output_.as_json) print_json(exchange::result_json(task.result(), json_indent()));
    if (result.error) {
      print_error(result.error->message);
      status_ = ExitStatus::provider_failure;
      return;
    }
    if (!output_.as_json) {
      print_diagnostics(task.plan().redact_data(
          terminal::render_evidence(result.last->verdict, palette_for(stderr))));
      print_findings(*result.last, result.failed_part, result.parts > 0 && !result.failed_part);
    }
    if (result.failed_part) {
      print_error(describe(*result.failed_part) + " gave no value, so the whole source has none");
    }
    if (!result.last->has_value()) {
      if (!output_.as_json) explain_doubts(result.last->verdict);
      status_ = std::max(status_, ExitStatus::negative_answer);
    } else if (!output_.as_json) {
      for (const exchange::Change& change : result.changed) {
        print_note("A retry changed a value: " + task.plan().redact_data(describe(change)) + ".");
      }
      print_json(exchange::value_json(task.result(), json_indent()));
    }
  }

  std::optional<Task> unstarted_;
  SingleOutput output_;
  ExitStatus status_ = ExitStatus::success;
};

}  // namespace

ExitStatus extract_one(Task task, net::Limits limits, SingleOutput output) {
  const std::size_t size = task.size();
  OnePrompt work(std::move(task), output);
  limits.connections = std::min(limits.connections, size);
  net::drive(work, limits);
  return work.status();
}

void print_first_request(Task task) {
  const exchange::Action action = task.next({}).value().action;
  print_notices(task);
  if (task.size() > 1) {
    const std::size_t parts = task.result().parts;
    print_note(fmt::format("The first of at least {} calls{}:", task.size(),
                           parts > 0 ? fmt::format(", for {} parts", parts) : ""));
  }
  print_json(
      exchange::request_json(task.plan(), std::get<exchange::Send>(action).request, json_indent()));
}

}  // namespace holdform::cli
