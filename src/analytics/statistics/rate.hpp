#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>

namespace holdform::json {
class Writer;
}

namespace holdform::statistics {

/// A share between 0 and 1, with its 95% interval.
struct Rate {
  double value = 0;
  double low = 0;
  double high = 1;
  std::string_view method;
};

void write_rate(json::Writer& out, const Rate& rate);

/// The Wilson score interval, which takes the trials to be independent. With no trials it is
/// 0 to 1.
[[nodiscard]] Rate wilson(std::uint64_t hits, std::uint64_t trials);

/// A number of clusters that each have the same hits and trials.
struct Clusters {
  std::uint64_t hits = 0;
  std::uint64_t trials = 0;
  std::uint64_t times = 1;

  friend bool operator<(const Clusters& left, const Clusters& right) {
    return std::tie(left.hits, left.trials, left.times) <
           std::tie(right.hits, right.trials, right.times);
  }
};

/// With fewer clusters than this, a bootstrap cannot see how much they vary.
inline constexpr std::uint64_t few_clusters = 20;

/// The percentile interval of a ratio of sums, over 2,000 seeded resamples of whole clusters.
/// It is Wilson's where the resamples are all equal, and with few clusters it is widened to hold
/// Wilson's. The time grows with the length of `clusters`, and not with their `times`.
[[nodiscard]] Rate cluster_bootstrap(std::span<const Clusters> clusters);

}  // namespace holdform::statistics
