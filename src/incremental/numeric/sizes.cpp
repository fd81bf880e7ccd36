#include "numeric/sizes.hpp"

#include <algorithm>
#include <utility>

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

namespace {

/// The least power of ten that is not less.
std::int64_t power_to_cover(std::uint64_t count) {
  std::int64_t power = 0;
  for (std::uint64_t covered = 1; covered < count; covered *= 10) ++power;
  return power;
}

}  // namespace

bool Sizes::is_below(const Decimal& size) const {
  return low_.exclusive ? size <= low_.at : size < low_.at;
}

bool Sizes::is_above(const Decimal& size) const {
  return high_ && (high_->exclusive ? size >= high_->at : size > high_->at);
}

bool Sizes::is_hole(const Decimal& size) const {
  for (const Step step : banned_steps_) {
    if (size.is_multiple_of(step)) return true;
  }
  return std::binary_search(banned_.begin(), banned_.end(), size);
}

bool Sizes::bans_all_of(Step grid) const {
  return std::any_of(banned_steps_.begin(), banned_steps_.end(),
                     [&](Step step) { return Decimal(grid).is_multiple_of(step); });
}

std::int64_t Sizes::hole_digits() const {
  // Kanold's bound: among 2^n integers in a row, one is divisible by none of n given primes.
  return power_to_cover((banned_.size() + 1) << banned_steps_.size());
}

std::int64_t Sizes::sure_unit() const {
  return step_->unit + power_to_cover(step_->factor) + hole_digits();
}

std::int64_t Sizes::least_magnitude() const {
  if (!low_.at.is_zero()) return low_.at.magnitude();
  if (listed_.size() > 1) return listed_[1].magnitude();
  return high_ && high_->at.is_zero() ? endless : -endless;
}

bool Sizes::contains(const Decimal& size) const {
  if (empty_) return false;
  if (is_listed()) return std::binary_search(listed_.begin(), listed_.end(), size);
  return !is_below(size) && !is_above(size) && (!step_ || size.is_multiple_of(*step_)) &&
         !is_hole(size);
}

std::optional<Decimal> Sizes::first_from(const Bound& bound, Step grid) const {
  if (is_listed()) {
    auto found = std::lower_bound(listed_.begin(), listed_.end(), bound.at);
    if (found != listed_.end() && bound.exclusive && *found == bound.at) ++found;
    return found == listed_.end() ? std::nullopt : std::optional(*found);
  }
  const Bound& from = is_below(bound.at) ? low_ : bound;
  Decimal size =
      !from.exclusive && from.at.is_multiple_of(grid) ? from.at : from.at.next_multiple(grid);
  for (; !is_above(size); size = size.next_multiple(grid)) {
    if (!is_hole(size)) return size;
  }
  return std::nullopt;
}

bool Sizes::meets(const Cell& cell) const {
  if (empty_ || is_above(cell.start)) return false;
  if (cell.start <= low_.at) return cell.holds(low_.at);
  if (is_dense()) return !high_ || cell.start != high_->at || !is_hole(cell.start);
  if (step_) {
    if (cell.start.is_multiple_of(*step_) && !is_hole(cell.start)) return true;
    if (cell.unit <= step_->unit) return false;  // Only its start could be a multiple.
  }
  const std::optional<Decimal> member = first_from({cell.start}, step_.value_or(Step{}));
  return member && cell.holds(*member);
}

bool Sizes::meets_shifted(Cell cell, std::int64_t least) const {
  if (empty_ || !high_) return !empty_;
  least = std::max(least, least_magnitude() - cell.start.magnitude());
  if (step_) least = std::max(least, step_->unit - cell.start.unit());
  for (cell.shift(least); !is_above(cell.start); cell.shift(1)) {
    if (meets(cell)) return true;
  }
  return false;
}

Shifts Sizes::shifts(const Decimal& size) const {
  if (empty_) return {};
  Shifts range{least_magnitude() - size.magnitude(),
               high_ ? high_->at.magnitude() - size.magnitude() : endless};
  if (step_) range.first = std::max(range.first, size.shift_to_multiple(*step_).value_or(endless));
  for (const Step step : banned_steps_)
    range.last = std::min(range.last, size.shift_to_multiple(step).value_or(endless) - 1);
  return range;
}

std::int64_t Sizes::free_digits(Cell cell, bool grows) const {
  if (empty_ || is_listed()) return 0;
  if (grows && !high_) return endless;
  const auto passes_high = [&] {
    return high_ && (cell.start > high_->at || cell.holds(high_->at));
  };
  if (grows) {
    cell.shift(high_->at.magnitude() - cell.start.magnitude());
    if (passes_high()) cell.shift(-1);
  }
  if (cell.start < low_.at || passes_high()) return 0;
  const std::int64_t finest = step_ ? sure_unit() : -endless;
  return cell.unit - (grows ? std::max<std::int64_t>(finest, 0) : finest);
}

bool Sizes::each_on_grid(Cell cell, bool grows, Step grid, const Visit& visit) const {
  Bound from{cell.start};
  while (std::optional<Decimal> member = first_from(from, grid)) {
    if (cell.holds(*member)) {
      if (visit(*member)) return true;
      from = {std::move(*member), true};
    } else if (grows) {
      cell.shift(std::max<std::int64_t>(member->magnitude() - cell.start.magnitude(), 1));
      from = {cell.start};
    } else {
      break;
    }
  }
  return false;
}

bool Sizes::each_member(const Cell& cell, bool grows, const Visit& visit) const {
  if (empty_) return false;
  const std::int64_t written = std::max<std::int64_t>(-cell.unit, 0);
  const std::int64_t most = is_dense() ? std::max(written + places_to_add(), digit_cap_)
                                       : std::max(written, places_to_add());
  for (std::int64_t places = written; places <= most; ++places) {
    // A power of ten never lengthens a factor, so there is a common multiple.
    const Step grid = step_ ? *common_multiple(*step_, {1, -places}) : Step{1, -places};
    const auto visit_new = [&](const Decimal& member) {
      return std::max(member.places(), written) == places && visit(member);
    };
    if (!bans_all_of(grid) && each_on_grid(cell, grows, grid, visit_new)) return true;
  }
  return false;
}

std::int64_t Sizes::whole_digits_to_add() const {
  if (is_listed()) return std::max<std::int64_t>(high_->at.magnitude(), 1);
  // With so many, the cell is past the lower bound and wider than any gap between members.
  const Step step = step_.value_or(Step{});
  const std::int64_t gap =
      std::max<std::int64_t>(step.unit, 0) + power_to_cover(step.factor) + hole_digits();
  return std::max(low_.at.magnitude(), gap) + 1;
}

std::int64_t Sizes::places_to_add() const {
  if (step_) return std::max<std::int64_t>(-step_->unit, 0);
  std::int64_t places = 0;
  for (const Decimal& member : listed_) places = std::max(places, member.places());
  if (is_listed()) return places;
  for (const Step step : banned_steps_) places = std::max(places, -step.unit);
  // The zeros that open the lower bound, as in 5e-324, take no room from a cell.
  const std::int64_t bounds =
      std::min(low_.at.places(), low_.at.significant()) + (high_ ? high_->at.places() : 0);
  return std::max(places, bounds) + hole_digits() + 1;
}

}  // namespace holdform::numeric
