#include "bench/runner.hpp"

#include <fmt/core.h>

#include <thread>

#include "batch/batch.hpp"
#include "json/writer.hpp"

namespace holdform::bench {

namespace {

/// Whether the error says nothing about the model, and every other run would meet it too.
bool stops_everything(const exchange::Error& error, const Cell& cell) {
  if (error.kind == exchange::Error::Kind::rejected) return false;
  const bool wrong_address = error.status == 0 || error.status == 404;
  return error.ends_run || (wrong_address && !cell.run.standing(0).answered);
}

/// The raw arm has no transport retries, so that a server's error counts. A rate limit or a failed
/// connection says nothing about the model, so this sends those calls again.
class Resender final : public net::Work {
 public:
  using RunOf = std::function<exchange::Run&(const exchange::Exchange&)>;

  Resender(net::Work& work, RunOf run_of, std::function<void(const std::string&)> tell)
      : work_(work), run_of_(std::move(run_of)), tell_(std::move(tell)) {}

  std::optional<exchange::Exchange> next() override {
    if (again_.empty()) {
      std::optional<exchange::Exchange> fresh = work_.next();
      if (fresh) ++in_flight_;
      return fresh;
    }
    if (in_flight_ > 0 && net::Clock::now() < due_) return std::nullopt;
    std::this_thread::sleep_until(due_);
    exchange::Exchange first = std::move(again_.front());
    again_.pop_front();
    ++in_flight_;
    return first;
  }

  void advanced(exchange::Exchange& exchange, bool finished) override {
    if (finished) --in_flight_;
    const auto& error = exchange.result().error;
    if (!finished || !error || !was_turned_away(exchange, *error))
      return work_.advanced(exchange, finished);
    const unsigned resent = resent_[exchange.prompt().id]++;
    if (resent == most_resends) return work_.advanced(exchange, finished);
    // The next exchange itself waits for a Retry-After.
    due_ = std::max(due_, net::Clock::now() + first_pause * (1U << resent));
    tell_(error->message + "; sending it again");
    again_.emplace_back(run_of_(exchange), exchange.prompt(), batch::random_seed());
  }

  std::optional<std::chrono::milliseconds> wants_stop() override { return work_.wants_stop(); }
  bool may_send() override { return work_.may_send(); }

 private:
  static constexpr unsigned most_resends = 5;
  static constexpr std::chrono::milliseconds first_pause{500};

  [[nodiscard]] bool was_turned_away(const exchange::Exchange& exchange,
                                     const exchange::Error& error) const {
    // A fault that lasts, such as a certificate that does not verify, marks no model as down.
    const bool may_pass = run_of_(exchange).standing(0).down_until != exchange::Instant::min();
    return exchange.plan().options().as_written && may_pass && !error.ends_run &&
           error.kind == exchange::Error::Kind::unavailable &&
           (error.status == 429 || error.status == 0);
  }

  net::Work& work_;
  RunOf run_of_;
  std::function<void(const std::string&)> tell_;
  std::deque<exchange::Exchange> again_;
  std::map<std::string, unsigned> resent_;
  net::Clock::time_point due_;
  std::size_t in_flight_ = 0;
};

std::string key_of(const exchange::Exchange& exchange) {
  return std::string(json::Document::parse(exchange.prompt().id).root().string());
}

}  // namespace

Runner::Runner(Grid& grid, batch::Journal* journal, batch::CallCap cap, Listener listener)
    : journal_(journal), cap_(cap), listener_(std::move(listener)), seed_(batch::random_seed()) {
  std::map<std::string, Job> jobs;
  // Round by round, so that an early stop or a slow hour touches every cell alike.
  for (std::size_t index = 0; index < grid.cells.front().trials.size(); ++index) {
    for (Cell& cell : grid.cells) {
      waiting_.push_back({&cell, index});
      jobs.emplace(cell.key(index), waiting_.back());
    }
  }
  if (journal_ != nullptr) resume(jobs);
  std::erase_if(waiting_,
                [](const Job& job) { return job.cell->trials[job.index].bucket.has_value(); });
}

void Runner::resume(const std::map<std::string, Job>& jobs) {
  journal_->for_each_line([&](std::string_view text, json::Value line) {
    const auto saved = line.find("bench_trial");
    const std::string key(line.find("bench_key").value_or(json::Value()).string());
    const auto job = jobs.find(key);
    if (!saved || job == jobs.end()) return;
    Trial& trial = job->second.cell->trials[job->second.index] = Trial::from_json(*saved);
    if (trial.bucket) {
      earlier_lines_.erase(key);
    } else {
      earlier_lines_[key].emplace_back(text);
    }
  });
}

std::optional<exchange::Error> Runner::run(const net::Limits& limits) {
  grace_ = limits.total;
  const auto run_of = [this](const exchange::Exchange& exchange) -> exchange::Run& {
    return running_.at(key_of(exchange)).cell->run;
  };
  Resender resender(*this, run_of, [this](const std::string& message) { tell_once(message); });
  net::drive(resender, limits);
  return stopped_by_;
}

std::optional<exchange::Exchange> Runner::next() {
  if (waiting_.empty() || cap_.is_spent()) return std::nullopt;
  const Job job = waiting_.front();
  Cell& cell = *job.cell;
  // A call beside the first would also wait for the schema to be compiled.
  if (running_.contains(cell.key(0))) return std::nullopt;
  waiting_.pop_front();
  const std::string key = cell.key(job.index);
  running_.emplace(key, job);
  exchange::Prompt prompt{
      .messages = cell.prompt(job.index).messages,
      .id = json::quoted(key),
      .labels = fmt::format(R"({{"arm":"{}","bench_key":"{}"}})", name(cell.arm), key),
      .earlier_lines = std::move(earlier_lines_[key])};
  return exchange::Exchange(cell.run, std::move(prompt), seed_++);
}

void Runner::advanced(exchange::Exchange& exchange, bool finished) {
  const std::string key = key_of(exchange);
  const Job job = running_.at(key);
  Trial& trial = job.cell->trials[job.index];
  for (const exchange::Notice& notice : exchange.take_notices()) tell_once(notice.message);
  trial.usage = exchange.result().usage;
  if (finished) {
    conclude(exchange, job);
    running_.erase(key);
  }
  for (const exchange::Attempt& attempt : exchange.take_attempts()) {
    trial.latency = trial.latency.value_or(exchange::Duration()) + attempt.latency;
    if (journal_ != nullptr) {
      journal_->record(exchange, attempt, R"("bench_trial":)" + trial.to_json());
    }
  }
}

void Runner::conclude(const exchange::Exchange& exchange, const Job& job) {
  if (const auto& error = exchange.result().error) {
    if (error->kind == exchange::Error::Kind::cancelled) return;
    if (stops_everything(*error, *job.cell)) {
      if (!stopped_by_) stopped_by_ = error;
      return;
    }
    tell_once(job.cell->subject.name + ", " + std::string(name(job.cell->arm)) + ": " +
              error->message);
  }
  job.cell->trials[job.index].conclude(exchange);
}

std::optional<std::chrono::milliseconds> Runner::wants_stop() {
  listener_.progress(waiting_.size() + running_.size());
  // The calls in flight are paid for, so they may end.
  if (stopped_by_) return grace_;
  return std::nullopt;
}

void Runner::tell_once(const std::string& message) {
  if (told_.insert(message).second) listener_.notice(message);
}

}  // namespace holdform::bench
