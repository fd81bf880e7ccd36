// For each state, the lengths of the strings that are accepted from it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "automaton/table.hpp"

namespace holdform::automaton {

inline constexpr std::size_t unlimited = SIZE_MAX;

class LengthSets {
 public:
  /// Nothing if the sets take too long to repeat, as with loops of many prime lengths.
  [[nodiscard]] static std::optional<LengthSets> of(const Table& table);

  /// Both ends are included.
  [[nodiscard]] bool has_between(State state, std::size_t min, std::size_t max) const {
    const Extent& extent = extents_[state];
    if (min > max || max < extent.shortest || min > extent.longest) return false;
    if (min <= extent.shortest || max >= extent.longest) return extent.shortest != unlimited;
    return max - min >= extent.widest_gap || distance_from(state, min) <= max - min;
  }
  [[nodiscard]] bool is_finite(State state) const { return extents_[state].longest != unlimited; }
  /// How far it is from `length` up to the next length in the set, or `unlimited`.
  [[nodiscard]] std::size_t distance_from(State state, std::size_t length) const;
  /// The greatest such distance that is not `unlimited`.
  [[nodiscard]] std::size_t longest_gap() const { return longest_gap_; }

 private:
  struct Extent {
    std::size_t shortest = unlimited;
    std::size_t longest = 0;
    /// The most lengths in a row that are missing between those two.
    std::size_t widest_gap = 0;
  };

  [[nodiscard]] Extent measure(State state) const;

  std::vector<Extent> extents_;
  /// The lengths below `threshold_ + period_` at which a set begins or ceases to hold, by turns.
  std::vector<std::uint32_t> flips_;
  std::vector<std::uint32_t> first_flip_;
  /// From this length on, every set repeats with the period.
  std::size_t threshold_ = 0;
  std::size_t period_ = 1;
  std::size_t longest_gap_ = 0;
};

}  // namespace holdform::automaton
