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
using exchange::Exchange;

void print_notices(Exchange& exchange) {
  for (const exchange::Notice& notice : exchange.take_notices()) print_note(notice.message);
}

class OnePrompt final : public net::Work {
 public:
  OnePrompt(Exchange exchange, batch::Journal* journal, bool as_json)
      : unstarted_(std::move(exchange)), journal_(journal), as_json_(as_json) {}

  std::optional<Exchange> next() override { return std::exchange(unstarted_, std::nullopt); }
  std::optional<std::chrono::milliseconds> wants_stop() override { return std::nullopt; }

  void advanced(Exchange& exchange, bool finished) override {
    for (const Attempt& attempt : exchange.take_attempts()) {
      record(exchange, attempt);
      if (finished || attempt.number == 0 || as_json_) continue;
      print_findings(exchange, attempt);
      print_note("Asking again.");
    }
    print_notices(exchange);
    if (finished) print_result(exchange);
  }

  [[nodiscard]] ExitStatus status() const { return status_; }

 private:
  /// Unlike a batch, this goes on if the journal cannot be written, since it could not resume.
  void record(const Exchange& exchange, const Attempt& attempt) {
    try {
      if (journal_ == nullptr) return;
      journal_->record(exchange, attempt);
      journal_->sync();
    } catch (const FileError& fault) {
      print_error(fault.what());
      status_ = ExitStatus::unusable_input;
    }
  }

  static void print_findings(const Exchange& exchange, const Attempt& attempt) {
    if (attempt.outcome() == Outcome::valid) return;
    const std::string name = fmt::format("attempt {}", attempt.number);
    print_diagnostics(exchange.plan().redact_data(
        terminal::render_findings(attempt.verdict, {name, attempt.response}, palette_for(stderr))));
  }

  void print_result(const Exchange& exchange) {
    const exchange::Result& result = exchange.result();
    if (as_json_) print_json(exchange::result_json(exchange, json_indent()));
    if (result.error) {
      print_error(result.error->message);
      status_ = ExitStatus::provider_failure;
      return;
    }
    if (!as_json_) print_findings(exchange, *result.last);
    if (!result.last->has_value()) {
      status_ = std::max(status_, ExitStatus::negative_answer);
    } else if (!as_json_) {
      for (const exchange::Change& change : result.changed) {
        print_note("A retry changed a value: " + exchange.plan().redact_data(describe(change)) +
                   ".");
      }
      print_json(exchange::value_json(exchange, json_indent()));
    }
  }

  std::optional<Exchange> unstarted_;
  batch::Journal* journal_;
  bool as_json_;
  ExitStatus status_ = ExitStatus::success;
};

}  // namespace

ExitStatus extract_one(Exchange exchange, net::Limits limits, batch::Journal* journal,
                       bool as_json) {
  OnePrompt work(std::move(exchange), journal, as_json);
  limits.connections = 1;
  net::drive(work, limits);
  return work.status();
}

void print_first_request(Exchange exchange) {
  const exchange::Action action = exchange.start({});
  print_notices(exchange);
  print_json(exchange::request_json(exchange.plan(), std::get<exchange::Send>(action).request,
                                    json_indent()));
}

}  // namespace holdform::cli
