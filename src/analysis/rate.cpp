#include "analysis/rate.hpp"

#include <cmath>

namespace holdform::analysis {

Rate wilson(std::uint64_t hits, std::uint64_t trials) {
  Rate rate{.method = "wilson"};
  if (trials == 0) return rate;
  constexpr double z = 1.959963984540054;
  const auto n = double(trials);
  rate.value = double(hits) / n;
  const double centre = (double(hits) + z * z / 2) / (n + z * z);
  const double reach = z * std::sqrt(n * rate.value * (1 - rate.value) + z * z / 4) / (n + z * z);
  // At either extreme the formula is off by a rounding error, which could leave the value outside.
  if (hits > 0) rate.low = centre - reach;
  if (hits < trials) rate.high = centre + reach;
  return rate;
}

}  // namespace holdform::analysis
