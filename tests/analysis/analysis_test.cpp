#include <gtest/gtest.h>

#include <random>

#include "analysis/tally.hpp"
#include "holdform/diagnose.hpp"

namespace holdform::analysis {
namespace {

const std::vector<std::string> responses = {
    R"({"a": "ok"})",
    "```json\n{\"a\": \"ok\"}\n```",
    "```json\n{\"a\": \"ok\",}\n```",
    "```json\n{\"a\": \"long\", \"b\": \"longer\"}\n```",
    R"({"a": "long"})",
    R"({"a": "o)",
};

Attempt attempt_of(std::string_view response) {
  static const Schema schema =
      Schema::parse(R"({"type": "object", "additionalProperties": {"maxLength": 2}})");
  return summarise(diagnose(schema, response));
}

TEST(Wilson, GivesTheKnownIntervals) {
  EXPECT_DOUBLE_EQ(wilson(13, 20).value, 0.65);
  EXPECT_NEAR(wilson(13, 20).low, 0.433, 0.0005);
  EXPECT_NEAR(wilson(13, 20).high, 0.819, 0.0005);
  EXPECT_NEAR(wilson(0, 10).high, 0.2775, 0.00005);
}

TEST(Wilson, HoldsItsValueAndMirrorsItsComplement) {
  for (std::uint64_t trials = 1; trials <= 60; ++trials) {
    for (std::uint64_t hits = 0; hits <= trials; ++hits) {
      const Rate rate = wilson(hits, trials);
      ASSERT_TRUE(0 <= rate.low && rate.low <= rate.value && rate.value <= rate.high);
      ASSERT_NEAR(rate.high, 1 - wilson(trials - hits, trials).low, 1e-12);
    }
  }
}

TEST(Counts, CountAttemptsAndNotFindings) {
  Counts counts;
  for (const std::string& response : responses) counts.add(attempt_of(response));

  constexpr auto length = std::size_t(Category::length_bound);
  EXPECT_EQ(counts.primary[length], 1U);
  EXPECT_EQ(counts.cause[length], 2U);
  EXPECT_EQ(counts.any[length], 2U);
  EXPECT_EQ(counts.hidden[length], 1U);
  EXPECT_EQ(counts.fenced_pure, 1U);
  EXPECT_EQ(counts.fenced_compound(), 2U);
  EXPECT_DOUBLE_EQ(counts.failure_rate().value, 5.0 / 6);
  EXPECT_DOUBLE_EQ(counts.residual_rate().value, 3.0 / 6);
}

TEST(Tally, OfThePartsMergesIntoThatOfTheWhole) {
  std::mt19937 random(3);
  Tally whole({"model"});
  std::vector<Tally> parts(4, whole);
  for (int record = 0; record < 500; ++record) {
    Tally& part = parts[random() % parts.size()];
    const GroupKey key = {std::to_string(random() % 40)};
    const Attempt attempt = attempt_of(responses[random() % responses.size()]);
    for (Tally* tally : {&whole, &part}) {
      if (record % 50 == 0) tally->skip();
      tally->add(key, attempt);
    }
  }
  Tally merged({"model"});
  for (const Tally& part : parts) merged.merge(part);
  EXPECT_EQ(merged.total().attempts, 500U);
  EXPECT_EQ(merged.to_json(), whole.to_json());
}

}  // namespace
}  // namespace holdform::analysis
