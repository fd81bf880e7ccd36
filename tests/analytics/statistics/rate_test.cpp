#include "statistics/rate.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <vector>

#include "statistics/random.hpp"

namespace holdform::statistics {
namespace {

TEST(Wilson, GivesTheKnownIntervals) {
  EXPECT_DOUBLE_EQ(wilson(13, 20).value, 0.65);
  EXPECT_NEAR(wilson(13, 20).low, 0.433, 0.0005);
  EXPECT_NEAR(wilson(13, 20).high, 0.819, 0.0005);
  EXPECT_NEAR(wilson(0, 10).high, 0.2775, 0.00005);
  EXPECT_EQ(wilson(0, 10).low, 0);
  EXPECT_EQ(wilson(10, 10).high, 1);
}

TEST(Random, DrawsBinomialsWithTheRightDistribution) {
  constexpr int draws = 40'000;
  Random random(1);
  for (const auto& [trials, chance] : {std::pair{5, 0.3}, {300, 0.02}, {25, 0.5}, {400, 0.8}}) {
    std::vector<int> seen(trials + 1);
    for (int draw = 0; draw < draws; ++draw) ++seen.at(random.binomial(trials, chance));
    double mass = std::pow(1 - chance, trials);
    double gap = 0;  // Between the two cumulative distributions.
    for (int count = 0; count <= trials; ++count) {
      gap += mass - double(seen[count]) / draws;
      ASSERT_LT(std::fabs(gap), 0.01) << count << " of " << trials;
      mass *= chance / (1 - chance) * (trials - count) / (count + 1);
    }
  }
}

TEST(Bootstrap, CountsQuestionsAndNotTheirRepeats) {
  // The 2.5th and 97.5th percentiles of a binomial with n = 100 and p = 0.3 are 21 and 39.
  const Rate rate = cluster_bootstrap(std::vector<Clusters>{{0, 50, 70}, {50, 50, 30}});
  EXPECT_EQ(rate.method, "cluster_bootstrap");
  EXPECT_DOUBLE_EQ(rate.value, 0.3);
  EXPECT_NEAR(rate.low, 0.21, 0.011);
  EXPECT_NEAR(rate.high, 0.39, 0.011);
}

TEST(Bootstrap, AgreesWithWilsonOnABillionSingleAttempts) {
  const Rate rate =
      cluster_bootstrap(std::vector<Clusters>{{0, 1, 900'000'000}, {1, 1, 100'000'000}});
  EXPECT_NEAR(rate.low, wilson(100'000'000, 1'000'000'000).low, 2e-6);
  EXPECT_NEAR(rate.high, wilson(100'000'000, 1'000'000'000).high, 2e-6);
}

TEST(Bootstrap, GivesWayToWilsonWhereEveryResampleIsEqual) {
  for (const auto& clusters : std::vector<std::vector<Clusters>>{
           {{0, 4, 30}}, {{3, 7, 1}}, {{0, 0, 5}, {1, 3, 20}, {2, 6, 20}}}) {
    const Rate rate = cluster_bootstrap(clusters);
    EXPECT_EQ(rate.method, "wilson");
    EXPECT_LT(rate.low, rate.high);
  }
}

TEST(Bootstrap, OfFewClustersIsNoNarrowerThanWilson) {
  const Rate rate = cluster_bootstrap(std::vector<Clusters>{{10, 50, 1}, {11, 50, 1}});
  EXPECT_EQ(rate.low, wilson(21, 100).low);
  EXPECT_EQ(rate.high, wilson(21, 100).high);
}

TEST(Bootstrap, CoversTheTrueRateOfClusteredDataWhereWilsonFallsShort) {
  constexpr int logs = 400;
  constexpr double truth = 0.3 * 0.8 + 0.7 * 0.05;
  Random random(2);
  int by_bootstrap = 0;
  int by_wilson = 0;
  for (int log = 0; log < logs; ++log) {
    std::map<std::uint64_t, std::uint64_t> questions;
    std::uint64_t failures = 0;
    for (int question = 0; question < 100; ++question) {
      const std::uint64_t hits = random.binomial(8, random.uniform() < 0.3 ? 0.8 : 0.05);
      ++questions[hits];
      failures += hits;
    }
    std::vector<Clusters> clusters;
    clusters.reserve(questions.size());
    for (const auto& [hits, times] : questions) clusters.push_back({hits, 8, times});
    const auto covers = [](Rate rate) { return int(rate.low <= truth && truth <= rate.high); };
    by_bootstrap += covers(cluster_bootstrap(clusters));
    by_wilson += covers(wilson(failures, 800));
  }
  RecordProperty("bootstrap", by_bootstrap);
  RecordProperty("wilson", by_wilson);
  EXPECT_NEAR(by_bootstrap, 0.95 * logs, 0.03 * logs);
  EXPECT_LT(by_wilson, 0.75 * logs);
}

}  // namespace
}  // namespace holdform::statistics
