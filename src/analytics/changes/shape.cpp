#include "changes/shape.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace holdform::changes {

namespace {

constexpr double no_fit = std::numeric_limits<double>::lowest();

Shape shape_of(const Sums& sums, Range within, Range moving) {
  if (moving.begin <= within.begin || moving.end < moving.begin || moving.end >= within.end) {
    return {moving, no_fit};
  }
  const Trials before = sums.of({within.begin, moving.begin});
  const Trials after = sums.of({moving.end, within.end});
  double fit = before.fit() + after.fit();
  constexpr std::size_t most_parts = 24;
  const std::size_t parts = std::min(moving.size(), most_parts);
  for (std::size_t index = 0; index < parts; ++index) {
    const Trials part = sums.of({moving.begin + moving.size() * index / parts,
                                 moving.begin + moving.size() * (index + 1) / parts});
    const double rate =
        std::clamp(std::lerp(before.rate(), after.rate(), (double(index) + 0.5) / double(parts)),
                   1e-9, 1 - 1e-9);
    fit += 2 * (part.hits * std::log(rate) + (part.size - part.hits) * std::log1p(-rate));
  }
  return {moving, fit};
}

}  // namespace

Shape best_step(const Sums& sums, Range within) {
  Shape best{{}, no_fit};
  for (std::size_t cut = within.begin + 1; cut < within.end; ++cut) {
    const Shape step = shape_of(sums, within, {cut, cut});
    if (step.fit > best.fit) best = step;
  }
  return best;
}

Shape best_slope(const Sums& sums, Range within) {
  Shape best = shape_of(sums, within, {within.begin + 1, within.end - 1});
  const auto consider = [&](Range moving) {
    const Shape slope = shape_of(sums, within, moving);
    if (slope.fit > best.fit) best = slope;
  };
  // A coarse grid first, and then ever finer moves of the two ends.
  std::size_t stride = within.size() / 32 + 1;
  for (std::size_t begin = within.begin + 1; begin < within.end; begin += stride) {
    for (std::size_t end = begin + stride; end < within.end; end += stride) consider({begin, end});
  }
  for (; stride > 0; stride /= 2) {
    const Range from = best.moving;
    for (const std::size_t begin : {from.begin - stride, from.begin, from.begin + stride}) {
      for (const std::size_t end : {from.end - stride, from.end, from.end + stride}) {
        consider({begin, end});
      }
    }
  }
  return best;
}

Shape best_shape(const Sums& sums, Range within, double spread) {
  const Shape step = best_step(sums, within);
  const Shape slope = best_slope(sums, within);
  // A step inside a bucket looks like a slope of one or two.
  return slope.moving.size() > 2 && slope.fit > step.fit + 10 * spread ? slope : step;
}

}  // namespace holdform::changes
