// How limits narrow a side.
#include <algorithm>
#include <utility>

#include "numeric/sizes.hpp"

namespace holdform::numeric {
namespace {

// Each one can double the longest run of holes.
constexpr std::size_t max_banned_steps = 16;

void sort_distinct(std::vector<Decimal>& sizes) {
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
}

}  // namespace

void Sizes::at_least(const Bound& bound) {
  if (is_below(bound.at)) return;
  low_ = bound;
  settle();
}

void Sizes::at_most(const Bound& bound) {
  if (is_above(bound.at)) return;
  high_ = bound;
  settle();
}

bool Sizes::multiple_of(Step step) {
  const std::optional<Step> both = step_ ? common_multiple(*step_, step) : step;
  if (!both) return empty_;
  step_ = both;
  settle();
  return true;
}

bool Sizes::no_multiple_of(Step step) {
  if (empty_ || bans_all_of(step)) return true;
  if (banned_steps_.size() == max_banned_steps) return false;
  banned_steps_.push_back(step);
  settle();
  return true;
}

void Sizes::one_of(std::vector<Decimal> sizes) {
  sort_distinct(sizes);
  std::erase_if(sizes, [&](const Decimal& size) { return !contains(size); });
  settle_list(std::move(sizes));
}

void Sizes::none_of(const std::vector<Decimal>& sizes) {
  if (sizes.empty()) return;
  banned_.insert(banned_.end(), sizes.begin(), sizes.end());
  sort_distinct(banned_);
  settle();
}

bool Sizes::intersect(const Sizes& other) {
  if (other.empty_) clear();
  if (empty_) return true;
  if (other.is_listed()) {
    one_of(other.listed_);
    return true;
  }
  at_least(other.low_);
  if (other.high_) at_most(*other.high_);
  none_of(other.banned_);
  bool exact = !other.step_ || multiple_of(*other.step_);
  for (const Step step : other.banned_steps_) exact = no_multiple_of(step) && exact;
  return exact;
}

void Sizes::settle() {
  if (empty_) return;
  if (is_listed()) {
    // Without its list, `contains` asks the other limits.
    one_of(std::exchange(listed_, {}));
  } else if (high_ && high_->at <= low_.at) {
    one_of({low_.at});
  } else {
    if (high_)
      digit_cap_ = std::int64_t{max_digits} - std::min<std::int64_t>(high_->at.magnitude(), 0);
    if (!step_) return;
    std::optional<Decimal> least = bans_all_of(*step_) ? std::nullopt : first_from(low_, *step_);
    empty_ = !least;
    if (least) low_ = {std::move(*least)};
  }
}

void Sizes::settle_list(std::vector<Decimal> sorted) {
  *this = {};
  empty_ = sorted.empty();
  if (empty_) return;
  listed_ = std::move(sorted);
  low_ = {listed_.front()};
  high_ = {listed_.back()};
  digit_cap_ = std::max(digit_cap_, whole_digits_to_add() + places_to_add());
}

}  // namespace holdform::numeric
