#include "judge/diagnose/judging.hpp"
#include "support/random_json.hpp"

namespace holdform::testing {
namespace {

struct Wrapper {
  std::string_view before;
  std::string_view after;
};

constexpr auto wrappers = std::to_array<Wrapper>({
    {"", ""},
    {"```json\n", "\n```"},
    {"```json", "```"},
    {"~~~\n", "\n~~~\n"},
    {"```\n", ""},
    {"`", "`"},
    {"Sure, here's the data: ", ""},
    {"", "\n\nLet me know if it's right [1]."},
    {"Here:\n```json\n", "\n```\nDone."},
    {"<answer>", "</answer>"},
    {"<think>Perhaps {\"draft\": 1}.</think>\n", ""},
    {"Perhaps {\"draft\": 1}.</think>\n```\n", "\n```"},
});

std::string wrap(const Wrapper& wrapper, std::string_view text) {
  return std::string(wrapper.before).append(text).append(wrapper.after);
}

std::string respelt(RandomJson& random, const std::string& text) {
  return diagnose(Schema::parse("{}"), text, {.strict = true}).value_text(int(random.below(3)));
}

TEST(Property, AnObjectComesBackEqualFromEveryWrapper) {
  const Schema schema = Schema::parse(any_object);
  RandomJson random(1);
  Verdict verdict;
  for (int round = 0; round < 1500; ++round) {
    const std::string object = random.object();
    const std::string text = respelt(random, object);
    const std::string quoted = json::quoted(text);
    std::string twice = text;
    twice.append("\n").append(text);
    const json::Document expected = json::Document::parse(object);
    for (const Wrapper& wrapper : wrappers) {
      for (const std::string& inside : {text, quoted, "[" + text + "]", twice}) {
        const bool needs_slot = inside == quoted && (wrapper.before.starts_with("Sure") ||
                                                     wrapper.after.ends_with("]."));
        if (needs_slot || (inside == twice && wrapper.before == "`")) continue;
        diagnose(schema, wrap(wrapper, inside), {}, verdict);
        ASSERT_EQ(json::to_string(verdict.value().value_or(json::Value())),
                  json::to_string(expected.root()))
            << wrap(wrapper, inside) << "\n"
            << summary(verdict);
      }
    }
  }
}

TEST(Property, NoProperPrefixYieldsAValue) {
  const Schema schema = Schema::parse("{}");
  RandomJson random(2);
  Verdict verdict;
  for (int round = 0; round < 1500; ++round) {
    const std::string text = respelt(random, round % 2 == 0 ? random.object() : random.array());
    const std::string before(random.pick(wrappers).before);
    for (std::size_t cut = 1; cut < text.size(); ++cut) {
      diagnose(schema, before + text.substr(0, cut), {}, verdict);
      ASSERT_FALSE(verdict.value()) << before << text.substr(0, cut);
    }
  }
}

TEST(Property, WhateverIsReturnedIsValidAsItStands) {
  const Schema schema = Schema::parse(R"({"additionalProperties": {"not": {"type": "null"}}})");
  RandomJson random(3);
  Verdict verdict;
  int recovered = 0;
  for (int round = 0; round < 30'000; ++round) {
    std::string text = wrap(random.pick(wrappers), random.value());
    text.insert(random.below(text.size()), random.characters());
    text.erase(random.below(text.size()), random.below(3));
    diagnose(schema, text, {}, verdict);
    ASSERT_EQ(verdict.value().has_value(), verdict.feedback().empty()) << text;
    ASSERT_FALSE(json::Document().read(verdict.to_json())) << text;
    if (verdict.outcome() != Outcome::recovered) continue;
    ++recovered;
    const Verdict again = diagnose(schema, verdict.value_text());
    ASSERT_EQ(again.outcome(), Outcome::valid) << text;
    ASSERT_TRUE(*again.value() == *verdict.value()) << text;
  }
  EXPECT_GT(recovered, 1000);
}

}  // namespace
}  // namespace holdform::testing
