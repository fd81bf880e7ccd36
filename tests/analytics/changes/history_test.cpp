#include "changes/history.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "advice/archive.hpp"
#include "analytics/changes/simulation.hpp"

namespace holdform::changes {
namespace {

std::string bytes_of(const History& history) {
  advice::Saver saver;
  saver(history);
  return saver.take();
}

/// The record with this number, in a log that spans `seconds`.
void add_record(History& history, std::uint64_t number, std::uint64_t seconds) {
  const std::uint64_t hash = number * 0x9E3779B97F4A7C15U >> 16U;
  const std::string rare_field = "field " + std::to_string(hash % 300);
  const std::vector<Trait> traits = {
      {"few", std::to_string(hash % 3)}, {"many", std::to_string(hash % 70)}, {rare_field, "1"}};
  const std::span used(traits.data(), number % 16 == 0 ? 3 : 2);
  history.add({Moment::Kind::certain, simulation::start + std::int64_t(hash % seconds)}, used,
              hash % 7 == 0, hash);
}

TEST(History, IsTheSameHoweverTheLogIsOrderedAndSplit) {
  std::mt19937_64 bits(1);
  for (const std::uint64_t seconds : {600, 1'209'600, 300'000'000}) {
    std::vector<std::uint64_t> numbers(6000);
    History whole;
    for (std::size_t at = 0; at < numbers.size(); ++at)
      add_record(whole, numbers[at] = at, seconds);
    std::shuffle(numbers.begin(), numbers.end(), bits);
    std::vector<History> parts(3);
    for (const std::uint64_t number : numbers) {
      add_record(parts[bits() % 100 == 0 ? 0 : 1 + bits() % 2], number, seconds);
    }
    History merged;
    for (const std::size_t part : {1, 0, 2}) {
      const std::string bytes = bytes_of(parts[part]);
      History loaded;
      advice::Loader loader(bytes);
      loader(loaded);
      merged.merge(loaded);
    }
    EXPECT_TRUE(bytes_of(merged) == bytes_of(whole)) << seconds;
  }
}

TEST(History, HardlyGrowsWithTheLog) {
  const auto size_at = [](std::uint64_t records) {
    History history;
    for (std::uint64_t number = 1; number < records; number += 2) {
      add_record(history, number, 1'209'600);
    }
    return bytes_of(history).size();
  };
  // The buckets fill up and their counts get longer, but there are no more of them.
  EXPECT_LT(size_at(200'000), 2 * size_at(20'000));
}

TEST(History, StaysSilentOnChance) {
  int logs = 0;
  int silent = 0;
  for (const simulation::Scenario& scenario : simulation::steady_scenarios()) {
    // Such long runs cannot be told from incidents, unless the log names its questions.
    if (scenario.repeats > 10 && !scenario.names_questions) continue;
    logs += 6;
    silent += simulation::score(scenario, 6, 0).right;
  }
  EXPECT_GE(silent, logs - 1);
}

TEST(History, FindsAndExplainsEveryClearChange) {
  for (const simulation::Scenario& scenario : simulation::changing_scenarios()) {
    if (scenario.new_rate < 0.05) continue;
    const simulation::Score score = simulation::score(scenario, 5, 0);
    ASSERT_GE(score.explained, 4) << scenario.name;
    EXPECT_LT(score.minutes_off[score.minutes_off.size() / 2], 360) << scenario.name;
  }
}

}  // namespace
}  // namespace holdform::changes
