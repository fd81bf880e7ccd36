#include "statistics/rate.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "json/writer.hpp"
#include "statistics/random.hpp"

namespace holdform::statistics {

namespace {

constexpr std::size_t resamples = 2000;

Clusters sum_of(std::span<const Clusters> clusters) {
  Clusters sum{.times = 0};
  for (const Clusters& alike : clusters) {
    sum.hits += alike.hits * alike.times;
    sum.trials += alike.trials * alike.times;
    sum.times += alike.times;
  }
  return sum;
}

/// Drawing clusters one by one is a multinomial over their kinds, which is a chain of binomials.
/// A resample without trials has no ratio, and is left out.
std::vector<double> resampled_ratios(std::span<const Clusters> clusters, std::uint64_t count) {
  Random random(0);
  std::vector<double> ratios;
  ratios.reserve(resamples);
  for (std::size_t round = 0; round < resamples; ++round) {
    std::uint64_t hits = 0;
    std::uint64_t trials = 0;
    std::uint64_t to_draw = count;
    std::uint64_t to_draw_from = count;
    for (const Clusters& alike : clusters) {
      const auto drawn = random.binomial(to_draw, double(alike.times) / double(to_draw_from));
      hits += drawn * alike.hits;
      trials += drawn * alike.trials;
      to_draw -= drawn;
      to_draw_from -= alike.times;
    }
    if (trials > 0) ratios.push_back(double(hits) / double(trials));
  }
  return ratios;
}

double quantile(std::vector<double>& values, double share) {
  const auto at = values.begin() + std::lround(share * double(values.size() - 1));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

}  // namespace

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

Rate cluster_bootstrap(std::span<const Clusters> clusters) {
  const Clusters sum = sum_of(clusters);
  const Rate independent = wilson(sum.hits, sum.trials);
  const auto is_average = [&](const Clusters& alike) {
    return alike.trials == 0 || double(alike.hits) / double(alike.trials) == independent.value;
  };
  if (std::all_of(clusters.begin(), clusters.end(), is_average)) return independent;

  std::vector<double> ratios = resampled_ratios(clusters, sum.times);
  Rate rate{independent.value, std::min(independent.value, quantile(ratios, 0.025)),
            std::max(independent.value, quantile(ratios, 0.975)), "cluster_bootstrap"};
  std::uint64_t with_trials = 0;
  for (const Clusters& alike : clusters) with_trials += alike.trials > 0 ? alike.times : 0;
  if (with_trials < few_clusters) {
    rate.low = std::min(rate.low, independent.low);
    rate.high = std::max(rate.high, independent.high);
  }
  return rate;
}

void write_rate(json::Writer& out, const Rate& rate) {
  out.begin_object().key("value").real(rate.value);
  out.key("low").real(rate.low).key("high").real(rate.high);
  out.key("method").string(rate.method).end_object();
}

}  // namespace holdform::statistics
