// One side of a set of numbers. More digits only ever add to a number's size, so the two signs are
// kept apart and treated alike. Zero, which can be spelt with either, belongs to both.
//
// A side is a list, or a range with holes that is either stepped or dense. The lower bound of a
// list or a stepped range is its least member, and a dense range is never a single point. So a
// cell that holds the lower bound always holds a member, and most questions need only comparisons.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "numeric/decimal.hpp"
#include "numeric/number_set.hpp"

namespace holdform::numeric {

/// Beyond every exponent that the parser reads.
inline constexpr std::int64_t endless = 10'000'000'000'000'000;

struct Bound {
  Decimal at;
  bool exclusive = false;
};

/// With both ends.
struct Shifts {
  std::int64_t first = 0;
  std::int64_t last = -1;
};

/// Every size at first. A change that returns false was not made in full, and leaves it wider.
class Sizes {
 public:
  /// Returns true to stop.
  using Visit = std::function<bool(const Decimal&)>;

  void clear() { empty_ = true; }
  void at_least(const Bound& bound);
  void at_most(const Bound& bound);
  [[nodiscard]] bool multiple_of(Step step);
  [[nodiscard]] bool no_multiple_of(Step step);
  void one_of(std::vector<Decimal> sizes);
  void none_of(const std::vector<Decimal>& sizes);
  [[nodiscard]] bool intersect(const Sizes& other);

  [[nodiscard]] bool is_empty() const { return empty_; }
  [[nodiscard]] bool is_unbounded() const { return !empty_ && !high_; }
  /// Whether it is a range of whole numbers.
  [[nodiscard]] bool is_whole() const { return step_ && step_->unit >= 0; }
  [[nodiscard]] bool contains(const Decimal& size) const;
  [[nodiscard]] bool meets(const Cell& cell) const;
  /// Whether it meets `cell`, which does not start at zero, under a shift of `least` or more.
  [[nodiscard]] bool meets_shifted(Cell cell, std::int64_t least) const;
  /// No other shift brings `size`, which is not zero, inside. Few of these fail to.
  [[nodiscard]] Shifts shifts(const Decimal& size) const;
  /// How many more digits are sure to leave a member in `cell`. If it `grows`, they come before the
  /// point. Zero or less if there are none.
  [[nodiscard]] std::int64_t free_digits(Cell cell, bool grows) const;

  /// Visits the members of `cell`, and if it `grows` of its shifts, by places and then by size.
  /// Returns whether it was stopped.
  bool each_member(const Cell& cell, bool grows, const Visit& visit) const;
  /// The most digits that the first member visited needs beyond those of its cell.
  [[nodiscard]] std::int64_t whole_digits_to_add() const;
  [[nodiscard]] std::int64_t places_to_add() const;
  /// What `max_digits` is for this side.
  [[nodiscard]] std::int64_t digit_cap() const { return digit_cap_; }

 private:
  [[nodiscard]] bool is_listed() const { return !listed_.empty(); }
  [[nodiscard]] bool is_dense() const { return !step_ && !is_listed(); }
  [[nodiscard]] bool is_below(const Decimal& size) const;
  [[nodiscard]] bool is_above(const Decimal& size) const;
  [[nodiscard]] bool is_hole(const Decimal& size) const;
  [[nodiscard]] bool bans_all_of(Step grid) const;
  /// Ten to this power of steps in a row always hold one that is no hole.
  [[nodiscard]] std::int64_t hole_digits() const;
  /// A cell with this unit inside a stepped range always holds a member.
  [[nodiscard]] std::int64_t sure_unit() const;
  /// No member but zero has a smaller one.
  [[nodiscard]] std::int64_t least_magnitude() const;
  /// The least member from `bound` on. In a range it is a multiple of `grid`, which is a multiple
  /// of the step and is not banned outright.
  [[nodiscard]] std::optional<Decimal> first_from(const Bound& bound, Step grid) const;
  bool each_on_grid(Cell cell, bool grows, Step grid, const Visit& visit) const;
  /// Restores what the head of this file promises.
  void settle();
  void settle_list(std::vector<Decimal> sorted);

  bool empty_ = false;
  Bound low_;
  std::optional<Bound> high_;
  std::optional<Step> step_;
  std::vector<Step> banned_steps_;
  std::vector<Decimal> banned_;  // Sorted.
  std::vector<Decimal> listed_;  // Sorted. If there are any, the step and the bans are gone.
  std::int64_t digit_cap_ = std::int64_t{max_digits};
};

}  // namespace holdform::numeric
