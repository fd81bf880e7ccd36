// One prompt of a host. It is driven as an exchange is (see exchange/exchange.hpp), and keeps that
// exchange in step with the other calls of its session.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "exchange/exchange.hpp"
#include "host/session.hpp"

namespace holdform::host {

/// For one thread at a time. Any number of calls may share a plan.
class Call {
 public:
  /// Throws ConfigError for a prompt that cannot be sent.
  Call(std::shared_ptr<SessionPlan> plan, exchange::Prompt prompt, std::uint64_t seed);

  [[nodiscard]] exchange::Action start(exchange::Instant now);
  [[nodiscard]] exchange::Action advance(const exchange::Event& event, exchange::Instant now);
  /// In place of `start`: the first request as JSON, with keys masked, whatever pause holds.
  [[nodiscard]] std::string dry_run();

  /// Every answer so far, in order, even one over which `advance` threw.
  [[nodiscard]] std::span<const std::reference_wrapper<const exchange::Attempt>> attempts();
  [[nodiscard]] std::vector<exchange::Notice> take_notices() { return exchange_.take_notices(); }
  [[nodiscard]] std::string take_partial() { return exchange_.take_partial(); }
  /// For the result, and for the functions that write it and the journal.
  [[nodiscard]] const exchange::Exchange& exchange() const { return exchange_; }

 private:
  std::shared_ptr<SessionPlan> plan_;
  exchange::Exchange exchange_;
  std::vector<std::reference_wrapper<const exchange::Attempt>> attempts_;
};

}  // namespace holdform::host
