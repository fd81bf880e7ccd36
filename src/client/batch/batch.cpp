#include "batch/batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <tuple>

namespace holdform::batch {

namespace {

using exchange::Exchange;

// How long the answers in flight, which are paid for, may take once the batch stops.
constexpr std::chrono::seconds grace_after_fault{30};
constexpr std::chrono::seconds grace_after_interrupt{2};

constexpr std::size_t least_error_limit = 50;

std::string id_in(const std::string& id_json) {
  return std::string(id_text(json::Document::parse(id_json).root()));
}

}  // namespace

std::uint64_t random_seed() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>()(device);
}

Batch::Batch(const exchange::Plan& plan, Prompts& prompts, Results& results,
             std::vector<provider::Part> attachments)
    : run_(plan),
      prompts_(prompts),
      results_(results),
      attachments_(std::move(attachments)),
      seed_(random_seed()) {
  for (const provider::Part& part : attachments_) attachments_digest_.add(part.data);
}

void Batch::check() {
  while (std::optional<Item> item = prompts_.next()) {
    if (!results_.expect(item->id, item->digest.add(attachments_digest_.hex()))) {
      throw prompts_.fault(fmt::format("duplicate id {}", item->id_json));
    }
    try {
      std::ignore = Exchange(run_, {.messages = std::move(item->messages)}, seed_);
    } catch (const exchange::ConfigError& error) {
      throw prompts_.fault(error.what());
    }
  }
  prompts_.rewind();
}

std::optional<Exchange> Batch::next_exchange() {
  while (std::optional<Item> item = prompts_.next()) {
    if (!results_.claim(item->id, item->digest.add(attachments_digest_.hex()))) continue;
    for (const provider::Part& part : attachments_) attach(item->messages, part);
    exchange::Prompt prompt{.messages = std::move(item->messages),
                            .id = item->id_json,
                            .earlier_lines = results_.take_earlier_lines(item->id)};
    return Exchange(run_, std::move(prompt), ++seed_);
  }
  return std::nullopt;
}

Progress Batch::run(const net::Limits& limits, Journal* journal, Watcher& watcher) {
  journal_ = journal;
  watcher_ = &watcher;
  // One short outage can fail every call that is in flight.
  error_limit_ = std::max<std::size_t>(least_error_limit, 2 * limits.connections);
  net::drive(*this, limits);
  return progress_;
}

std::optional<Exchange> Batch::next() {
  try {
    return next_exchange();
  } catch (const std::runtime_error& fault) {
    note_fault(fault);
    return std::nullopt;
  }
}

std::optional<std::chrono::milliseconds> Batch::wants_stop() {
  if (!watcher_->goes_on(progress_)) return grace_after_interrupt;
  if (progress_.stopped_by || !progress_.file_fault.empty()) return grace_after_fault;
  return std::nullopt;
}

void Batch::advanced(Exchange& exchange, bool finished) {
  for (const exchange::Notice& notice : exchange.take_notices()) watcher_->notice(notice.message);
  const Attempts attempts = exchange.take_attempts();
  for (const exchange::Attempt& attempt : attempts) {
    errors_in_a_row_ = 0;
    ++progress_.answers;
    progress_.usage.input_tokens += attempt.usage.input_tokens;
    progress_.usage.output_tokens += attempt.usage.output_tokens;
  }
  const std::optional<exchange::Error>& error = exchange.result().error;
  if (finished && !(error && error->kind == exchange::Error::Kind::cancelled)) {
    conclude(exchange, attempts);
  } else {
    record(exchange, attempts, {});
  }
}

void Batch::conclude(const Exchange& exchange, const Attempts& attempts) {
  const std::optional<exchange::Error>& error = exchange.result().error;
  const std::string& id_json = exchange.prompt().id;
  const std::string line = results_.stamp(id_in(id_json), exchange::result_json(exchange));
  const bool in_journal = record(exchange, attempts, error ? std::string_view() : line);
  try {
    results_.write(line, error ? "error" : name(exchange.result().last->outcome()));
  } catch (const FileError& fault) {
    note_fault(fault);
    if (!error && !in_journal) watcher_->rescue(line);
  }
  if (error) note_error(id_json, *error);
}

void Batch::note_error(const std::string& id_json, const exchange::Error& error) {
  if (!error.ends_run) watcher_->failed(id_json, error);
  if (progress_.stopped_by) return;
  if (error.ends_run) {
    progress_.stopped_by = error;
    return;
  }
  // Prompts that always fail come in a row when a batch resumes, and must not block the rest.
  if (results_.failed_before(id_in(id_json)) || ++errors_in_a_row_ < error_limit_) return;
  progress_.stopped_by = error;
  progress_.stopped_by->message =
      fmt::format("{} prompts in a row got no answer; the last: {}", error_limit_, error.message);
}

bool Batch::record(const Exchange& exchange, const Attempts& attempts,
                   std::string_view output_line) {
  if (journal_ == nullptr || attempts.empty()) return false;
  try {
    for (const auto& attempt : attempts) {
      const bool is_last = &attempt == &attempts.back() && !output_line.empty();
      journal_->record(exchange, attempt,
                       is_last ? fmt::format(R"("output_line":{})", output_line)
                               : results_.asked(id_in(exchange.prompt().id)));
    }
    return true;
  } catch (const FileError& fault) {
    note_fault(fault);
    return false;
  }
}

void Batch::note_fault(const std::exception& fault) {
  if (progress_.file_fault.empty()) progress_.file_fault = fault.what();
}

}  // namespace holdform::batch
