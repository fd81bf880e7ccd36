// Where a rate that is known to change within a range does so: at one step, or along a slope.
#pragma once

#include "changes/sums.hpp"

namespace holdform::changes {

struct Shape {
  /// The buckets in which the rate moves. It is empty for a step.
  Range moving;
  double fit = 0;
};

/// `within` has at least two buckets. The result leaves at least one on each side.
[[nodiscard]] Shape best_step(const Sums& sums, Range within);
[[nodiscard]] Shape best_slope(const Sums& sums, Range within);
/// The step, unless the slope is better than chance makes it. `spread` is as in steps.hpp.
[[nodiscard]] Shape best_shape(const Sums& sums, Range within, double spread);

}  // namespace holdform::changes
