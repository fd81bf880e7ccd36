// One prompt of a host. It is driven as a task is (see exchange/task.hpp), and keeps that task in
// step with the other calls of its session.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "exchange/outage.hpp"
#include "exchange/task.hpp"
#include "host/session.hpp"

namespace holdform::host {

/// For one thread at a time. Any number of calls may share a plan.
class Call {
 public:
  /// Throws ConfigError for a prompt that cannot be sent.
  Call(std::shared_ptr<SessionPlan> plan, exchange::Prompt prompt, std::uint64_t seed);

  [[nodiscard]] std::optional<exchange::Step> next(exchange::Instant now);
  [[nodiscard]] exchange::Action advance(std::size_t exchange, const exchange::Event& event,
                                         exchange::Instant now);
  void stop(exchange::Instant now) { task_.stop(now); }
  /// In place of `next`: the first request as JSON, with keys masked, whatever pause holds.
  [[nodiscard]] std::string dry_run();

  /// Every answer so far, in order, even one over which `advance` threw. The `prompt` of each says
  /// whether it is an opinion, or about a part.
  [[nodiscard]] const exchange::Attempts& attempts();
  [[nodiscard]] std::vector<exchange::Notice> take_notices() { return task_.take_notices(); }
  [[nodiscard]] std::string take_partial(std::size_t exchange) {
    return task_.take_partial(exchange);
  }
  /// Counts this finished call in its batch. Returns any error that every other prompt would end
  /// with, so that the batch stops.
  [[nodiscard]] std::optional<exchange::Error> count_in(exchange::OutageWatch& outage) const;
  /// For the result, and for the functions that write it.
  [[nodiscard]] const exchange::Task& task() const { return task_; }

 private:
  std::shared_ptr<SessionPlan> plan_;
  exchange::Task task_;
  exchange::Attempts attempts_;
  bool has_begun_ = false;
};

}  // namespace holdform::host
