#include "exchange/run.hpp"

#include <algorithm>
#include <array>

namespace holdform::exchange {

std::string_view name(Error::Kind kind) {
  constexpr std::array<std::string_view, 7> names{
      "bad_key", "quota", "unknown_model", "rejected", "bad_request", "unavailable", "cancelled"};
  return names.at(std::size_t(kind));
}

Run::Run(const Plan& plan) : plan_(plan), standings_(plan.models().size()) {
  if (plan.for_parts() != nullptr) for_parts_ = std::make_unique<Run>(*plan.for_parts());
}

Run::Standing Run::standing(std::size_t model) const {
  const std::scoped_lock lock(mutex_);
  return standings_[model];
}

bool Run::all_out(ModelRange models, Instant now) const {
  const std::scoped_lock lock(mutex_);
  return std::all_of(standings_.begin() + std::ptrdiff_t(models.first),
                     standings_.begin() + std::ptrdiff_t(models.end),
                     [&](const Standing& standing) { return now < standing.out_until; });
}

void Run::mark_answered(std::size_t model, std::size_t stage) {
  const std::scoped_lock lock(mutex_);
  standings_[model].answered = true;
  standings_[model].stage = std::max(standings_[model].stage, stage);
}

void Run::keep_context(std::size_t model, std::uint64_t context) {
  const std::scoped_lock lock(mutex_);
  standings_[model].context = std::max(standings_[model].context, context);
}

void Run::keep_cap_renamed(std::size_t model) {
  const std::scoped_lock lock(mutex_);
  standings_[model].renames_cap = true;
}

bool Run::hold_back(std::size_t model, Instant until, Instant now) {
  const std::scoped_lock lock(mutex_);
  Instant& quiet_until = standings_[model].quiet_until;
  const bool begins = quiet_until <= now;
  quiet_until = std::max(quiet_until, until);
  return begins;
}

void Run::mark_down(std::size_t model, Instant until) {
  const std::scoped_lock lock(mutex_);
  standings_[model].down_until = until;
}

void Run::mark_out(std::size_t model, Instant until, const Error& error) {
  const std::scoped_lock lock(mutex_);
  standings_[model].out_until = until;
  standings_[model].out = error;
}

bool Run::is_news(const std::string& topic) {
  const std::scoped_lock lock(mutex_);
  if (std::find(told_.begin(), told_.end(), topic) != told_.end()) return false;
  told_.push_back(topic);
  return true;
}

}  // namespace holdform::exchange
