#pragma once

#include <cstdint>
#include <string_view>

namespace holdform::analysis {

/// A share between 0 and 1, with its 95% interval.
struct Rate {
  double value = 0;
  double low = 0;
  double high = 1;
  std::string_view method;
};

/// The Wilson score interval, which takes the trials to be independent. With no trials it is
/// 0 to 1.
[[nodiscard]] Rate wilson(std::uint64_t hits, std::uint64_t trials);

}  // namespace holdform::analysis
