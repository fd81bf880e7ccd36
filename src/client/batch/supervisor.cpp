#include "batch/supervisor.hpp"

#include <random>

#include "batch/stop_signals.hpp"
#include "holdform/files.hpp"

namespace holdform::batch {

namespace {

constexpr std::chrono::seconds sync_interval{1};

}  // namespace

bool was_cancelled(const exchange::Task& task) {
  const std::optional<exchange::Error>& error = task.result().error;
  return error && error->kind == exchange::Error::Kind::cancelled;
}

std::uint64_t random_seed() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>()(device);
}

void Supervisor::run(Job& job, const net::Limits& limits) {
  job_ = &job;
  limits_ = limits;
  outage_ = exchange::OutageWatch(limits.connections);
  net::drive(*this, limits);
  finish(job);
}

void Supervisor::attend(Store& store) {
  if (net::Clock::now() >= next_sync_) sync(store);
  observer_.show(progress_);
}

void Supervisor::finish(Store& store) {
  sync(store);
  observer_.show(progress_);
}

std::optional<exchange::Task> Supervisor::next() {
  if (reached_max_calls()) return std::nullopt;
  try {
    return job_->next();
  } catch (const std::runtime_error& fault) {
    stop(fault);
    return std::nullopt;
  }
}

bool Supervisor::may_send() {
  if (reached_max_calls()) return false;
  ++progress_.calls;
  return true;
}

void Supervisor::advanced(exchange::Task& task, bool finished) {
  for (const exchange::Notice& notice : task.take_notices()) observer_.notice(notice.message);
  const Attempts attempts = task.take_attempts();
  count(attempts);
  job_->advanced(task, attempts, finished);
}

void Supervisor::count(const Attempts& attempts) {
  for (const exchange::Attempt& attempt : attempts) {
    // Opinions may keep coming while the main model is down.
    if (attempt.prompt->opinion == 0) outage_.answered();
    ++progress_.answers;
    progress_.usage.input_tokens += attempt.usage.input_tokens;
    progress_.usage.output_tokens += attempt.usage.output_tokens;
  }
}

std::optional<std::chrono::milliseconds> Supervisor::wants_stop() {
  attend(*job_);
  if (StopSignals::noted()) return grace_after_signal;
  if (progress_.has_fault()) return limits_.total;
  return std::nullopt;
}

void Supervisor::sync(Store& store) {
  try {
    if (journal_ != nullptr) journal_->sync();
    store.sync();
  } catch (const FileError& fault) {
    stop(fault);
  }
  next_sync_ = net::Clock::now() + sync_interval;
}

bool Supervisor::record(const exchange::Attempt& attempt, std::string_view member) {
  if (journal_ == nullptr) return false;
  try {
    journal_->record(attempt, member);
    return true;
  } catch (const FileError& fault) {
    stop(fault);
    return false;
  }
}

void Supervisor::record_or_rescue(const exchange::Attempt& attempt, std::string_view member) {
  if (journal_ == nullptr || record(attempt, member)) return;
  observer_.rescue(Journal::line_for(attempt, member));
}

void Supervisor::report_failure(std::string_view name, const exchange::Error& error) {
  ++progress_.failures;
  observer_.failed(name, error);
}

void Supervisor::stop_if_provider_is_down(const exchange::Error& error) {
  if (const auto down = outage_.unanswered(error)) stop(*down);
}

void Supervisor::stop(const exchange::Error& error) {
  if (!progress_.stopped_by) progress_.stopped_by = error;
}

void Supervisor::stop(const std::exception& file_fault) {
  if (progress_.file_fault.empty()) progress_.file_fault = file_fault.what();
}

}  // namespace holdform::batch
