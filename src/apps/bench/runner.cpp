#include "bench/runner.hpp"

#include <fmt/core.h>

#include <thread>

#include "batch/stop_signals.hpp"
#include "json/writer.hpp"

namespace holdform::bench {

namespace {

constexpr unsigned most_resends = 5;
constexpr std::chrono::milliseconds first_resend_pause{500};
constexpr std::chrono::milliseconds signal_check_interval{50};

/// Whether the error says nothing about the model, and every other run would meet it too.
bool stops_everything(const exchange::Error& error, const Cell& cell) {
  if (error.kind == exchange::Error::Kind::rejected) return false;
  const bool wrong_address = error.status == 0 || error.status == 404;
  return error.ends_run || (wrong_address && !cell.run.standing(0).answered);
}

/// The raw arm has no transport retries, so that a server's error counts. A rate limit or a failed
/// connection says nothing about the model, though, so those calls are sent again.
bool never_reached_the_model(const exchange::Error& error, const Cell& cell) {
  // A fault that lasts, such as a certificate that does not verify, marks no model as down.
  const bool may_pass = cell.run.standing(0).down_until != exchange::Instant::min();
  return cell.arm == Arm::raw && may_pass && !error.ends_run &&
         error.kind == exchange::Error::Kind::unavailable &&
         (error.status == 429 || error.status == 0);
}

std::string key_of(const exchange::Task& task) {
  return std::string(json::Document::parse(task.prompt().id).root().string());
}

}  // namespace

bool always_enforced_limits(const batch::Journal& journal) {
  bool found = false;
  journal.for_each_line([&](std::string_view /*text*/, json::Value line) {
    found |= line.find("bench_trial") && !line.find("enforce_limits") &&
             line.find("arm").value_or(json::Value()).string() == name(Arm::holdform);
  });
  return found;
}

Runner::Runner(Grid& grid, const batch::Journal* journal, batch::Supervisor& supervisor)
    : supervisor_(supervisor) {
  // Round by round, so that an early stop or a slow hour touches every cell alike.
  for (std::size_t index = 0; index < grid.cells.front().results.size(); ++index) {
    for (Cell& cell : grid.cells) waiting_.push_back({&cell, index});
  }
  if (journal != nullptr) resume(*journal);
}

void Runner::resume(const batch::Journal& journal) {
  std::map<std::string, Trial> trials;
  for (const Trial& trial : waiting_) trials.emplace(trial.cell->key(trial.index), trial);
  journal.for_each_line([&](std::string_view text, json::Value line) {
    const auto saved = line.find("bench_trial");
    const std::string key(line.find("bench_key").value_or(json::Value()).string());
    const auto trial = trials.find(key);
    if (!saved || trial == trials.end()) return;
    trial->second.result() = RunResult::from_json(*saved);
    if (trial->second.result().bucket) {
      earlier_lines_.erase(key);
    } else {
      earlier_lines_[key].emplace_back(text);
    }
  });
  std::erase_if(waiting_, [](const Trial& trial) { return trial.result().bucket.has_value(); });
}

std::optional<exchange::Task> Runner::next() {
  const bool resends = !to_resend_.empty();
  std::deque<Trial>& queue = resends ? to_resend_ : waiting_;
  if (queue.empty()) return std::nullopt;
  const Trial trial = queue.front();
  // A call beside the first would also wait for the schema to be compiled.
  if (!resends && running_.contains(trial.cell->key(0))) return std::nullopt;
  while (resends && net::Clock::now() < resend_at_) {
    if (!running_.empty() || batch::StopSignals::noted()) return std::nullopt;
    std::this_thread::sleep_for(signal_check_interval);
  }
  queue.pop_front();
  return start(trial);
}

exchange::Task Runner::start(const Trial& trial) {
  Cell& cell = *trial.cell;
  const std::string key = cell.key(trial.index);
  running_.emplace(key, trial);
  exchange::Prompt prompt{
      .messages = cell.prompt(trial.index).messages,
      .id = json::quoted(key),
      .labels = fmt::format(R"({{"arm":"{}","enforce_limits":{},"bench_key":"{}"}})",
                            name(cell.arm), cell.plan.options().enforce_limits, key),
      .earlier_lines = std::move(earlier_lines_[key])};
  return {cell.run, std::move(prompt), seed_++};
}

void Runner::advanced(exchange::Task& task, const batch::Attempts& attempts, bool finished) {
  const std::string key = key_of(task);
  const Trial trial = running_.at(key);
  RunResult& result = trial.result();
  result.usage = task.result().usage;
  if (finished) {
    running_.erase(key);
    conclude(task, trial);
  }
  for (const exchange::Attempt& attempt : attempts) {
    result.latency = result.latency.value_or(exchange::Duration()) + attempt.latency;
    supervisor_.record_or_rescue(attempt, R"("bench_trial":)" + result.to_json());
  }
}

bool Runner::resend_later(Trial trial, const exchange::Error& error) {
  if (trial.times_resent == most_resends || !never_reached_the_model(error, *trial.cell))
    return false;
  // The next exchange itself waits for a Retry-After.
  resend_at_ =
      std::max(resend_at_, net::Clock::now() + first_resend_pause * (1U << trial.times_resent));
  ++trial.times_resent;
  to_resend_.push_back(trial);
  supervisor_.observer().notice(error.message + "; sending it again");
  return true;
}

void Runner::conclude(const exchange::Task& task, const Trial& trial) {
  if (const auto& error = task.result().error) {
    if (batch::was_cancelled(task) || resend_later(trial, *error)) return;
    const Cell& cell = *trial.cell;
    if (stops_everything(*error, cell)) return supervisor_.stop(*error);
    // Here an error is a measurement and no failure, as long as there is a server to measure.
    supervisor_.observer().notice(
        fmt::format("{}, {}: {}", cell.subject.name, name(cell.arm), error->message));
    if (error->status == 0) supervisor_.stop_if_provider_is_down(*error);
  }
  trial.result().conclude(task);
}

}  // namespace holdform::bench
