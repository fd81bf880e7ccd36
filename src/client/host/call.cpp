#include "host/call.hpp"

#include <utility>
#include <variant>

namespace holdform::host {

Call::Call(std::shared_ptr<SessionPlan> plan, exchange::Prompt prompt, std::uint64_t seed)
    : plan_(std::move(plan)), exchange_(plan_->run(), std::move(prompt), seed) {}

exchange::Action Call::start(exchange::Instant now) {
  plan_->forget_outages(now);
  plan_->synchronise(now);
  return exchange_.start(now);
}

exchange::Action Call::advance(const exchange::Event& event, exchange::Instant now) {
  // The exchange decides nothing that concerns other calls until the reply has ended.
  if (std::holds_alternative<exchange::Head>(event) ||
      std::holds_alternative<exchange::Body>(event)) {
    return exchange_.advance(event, now);
  }
  plan_->synchronise(now);
  exchange::Action action = exchange_.advance(event, now);
  plan_->synchronise(now);
  return action;
}

std::span<const std::reference_wrapper<const exchange::Attempt>> Call::attempts() {
  for (const exchange::Attempt& attempt : exchange_.take_attempts()) {
    attempts_.emplace_back(attempt);
  }
  return attempts_;
}

std::string Call::dry_run() {
  // By the end of time, every pause is over.
  const exchange::Action action = start(exchange::Instant::max());
  return request_json(exchange_.plan(), std::get<exchange::Send>(action).request);
}

}  // namespace holdform::host
