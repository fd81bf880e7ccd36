#include "cli/extract_single.hpp"

#include <fmt/core.h>

#include <utility>

#include "cli/console.hpp"
#include "holdform/files.hpp"
#include "net/driver.hpp"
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
  OnePrompt(Task task, batch::Journal* journal, bool as_json)
      : unstarted_(std::move(task)), journal_(journal), as_json_(as_json) {}

  std::optional<Task> next() override { return std::exchange(unstarted_, std::nullopt); }
  std::optional<std::chrono::milliseconds> wants_stop() override { return std::nullopt; }

  void advanced(Task& task, bool finished) override {
    for (const Attempt& attempt : task.take_attempts()) {
      record(attempt);
      if (finished || attempt.number == 0 || as_json_) continue;
      print_findings(task, attempt);
      print_note("Asking again.");
    }
    print_notices(task);
    if (finished) print_result(task);
  }

  [[nodiscard]] ExitStatus status() const { return status_; }

 private:
  /// Unlike a batch, this goes on if the journal cannot be written, since it could not resume.
  void record(const Attempt& attempt) {
    try {
      if (journal_ == nullptr) return;
      journal_->record(attempt);
      journal_->sync();
    } catch (const FileError& fault) {
      print_error(fault.what());
      status_ = ExitStatus::unusable_input;
    }
  }

  static void print_findings(const Task& task, const Attempt& attempt) {
    if (attempt.outcome() == Outcome::valid) return;
    const std::string name = fmt::format("attempt {}", attempt.number);
    print_diagnostics(task.plan().redact_data(
        terminal::render_findings(attempt.verdict, {name, attempt.response}, palette_for(stderr))));
  }

  void print_result(const Task& task) {
    const exchange::Result& result = task.result();
    if (as_json_) print_json(exchange::result_json(task.result(), json_indent()));
    if (result.error) {
      print_error(result.error->message);
      status_ = ExitStatus::provider_failure;
      return;
    }
    if (!as_json_) print_findings(task, *result.last);
    if (!result.last->has_value()) {
      status_ = std::max(status_, ExitStatus::negative_answer);
    } else if (!as_json_) {
      for (const exchange::Change& change : result.changed) {
        print_note("A retry changed a value: " + task.plan().redact_data(describe(change)) + ".");
      }
      print_json(exchange::value_json(task.result(), json_indent()));
    }
  }

  std::optional<Task> unstarted_;
  batch::Journal* journal_;
  bool as_json_;
  ExitStatus status_ = ExitStatus::success;
};

}  // namespace

ExitStatus extract_one(Task task, net::Limits limits, batch::Journal* journal, bool as_json) {
  OnePrompt work(std::move(task), journal, as_json);
  limits.connections = 1;
  net::drive(work, limits);
  return work.status();
}

void print_first_request(Task task) {
  const exchange::Action action = task.next({}).value().action;
  print_notices(task);
  print_json(
      exchange::request_json(task.plan(), std::get<exchange::Send>(action).request, json_indent()));
}

}  // namespace holdform::cli
