#include "host/call.hpp"

#include <utility>
#include <variant>

namespace holdform::host {

Call::Call(std::shared_ptr<SessionPlan> plan, exchange::Prompt prompt, std::uint64_t seed)
    : plan_(std::move(plan)), task_(plan_->run(), std::move(prompt), seed) {}

std::optional<exchange::Step> Call::next(exchange::Instant now) {
  if (task_.is_finished()) return std::nullopt;
  if (!std::exchange(has_begun_, true)) plan_->forget_outages(now);
  plan_->synchronise(now);
  return task_.next(now);
}

exchange::Action Call::advance(std::size_t exchange, const exchange::Event& event,
                               exchange::Instant now) {
  // An exchange decides nothing that concerns other calls until the reply has ended.
  if (std::holds_alternative<exchange::Head>(event) ||
      std::holds_alternative<exchange::Body>(event)) {
    return task_.advance(exchange, event, now);
  }
  plan_->synchronise(now);
  exchange::Action action = task_.advance(exchange, event, now);
  plan_->synchronise(now);
  return action;
}

const exchange::Attempts& Call::attempts() {
  for (const exchange::Attempt& attempt : task_.take_attempts()) attempts_.emplace_back(attempt);
  return attempts_;
}

std::optional<exchange::Error> Call::count_in(exchange::OutageWatch& outage) const {
  const exchange::Result& result = task_.result();
  // Opinions may keep coming while the main model is down.
  if (result.attempts > 0) outage.answered();
  if (!result.error) return std::nullopt;
  // No later run takes up what is left, so prompts that are at fault must not block the rest.
  if (result.error->kind == exchange::Error::Kind::unavailable) {
    if (auto down = outage.unanswered(*result.error)) return down;
  }
  return result.error->ends_run ? result.error : std::nullopt;
}

std::string Call::dry_run() {
  // By the end of time, every pause is over.
  const exchange::Action action = next(exchange::Instant::max()).value().action;
  return request_json(task_.plan(), std::get<exchange::Send>(action).request);
}

}  // namespace holdform::host
