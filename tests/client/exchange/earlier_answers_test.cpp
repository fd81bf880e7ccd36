#include "exchange/earlier_answers.hpp"

#include <gtest/gtest.h>

#include <string>

#include "stand_in.hpp"
#include "support/random_json.hpp"

namespace holdform::exchange {
namespace {

constexpr const char* orders_schema = R"({"type":"object","properties":{
  "note":{"type":"string"},
  "stock":{"type":"object","additionalProperties":{"type":"integer"}},
  "orders":{"type":"array","items":{"type":"object","properties":{
    "lines":{"type":["array","null"],"items":{"type":"integer"}}}}}}})";

/// What follows when `cut` hit the token cap, and `whole` came next.
struct SecondAnswer {
  SecondAnswer(const char* schema, const std::string& cut, const std::string& whole)
      : plan({{Schema::parse(schema)}}, {.model = "openai/m"}, stand_in::keys) {
    earlier.add(plan, 1, 0, cut, {.finish = Finish::length});
    verdict = diagnose(plan.answer_types()[0].schema, whole,
                       diagnosis::Options{.cut_lists = earlier.cut_lists(0)});
  }

  Plan plan;
  EarlierAnswers earlier;
  Verdict verdict;
};

TEST(EarlierAnswers, HoldALaterOneToTheItemsThatTheyHad) {
  const struct {
    const char *cut, *whole, *lacking;
  } cases[] = {
      {R"({"orders":[{},{},{"li)", R"({"orders":[{},{}]})", "/orders"},
      {R"({"orders":[{"lines":[1,2,3)", R"({"orders":[{"lines":[1,2]}]})", "/orders"},
      {R"({"orders":[{"lines":[1,2,)", R"({"orders":[{"lines":[1]},{"lines":[2]}]})",
       "/orders/0/lines"},
      {R"({"orders":[{"lines":[1,2]},{)", R"({"orders":[{"lines":[1]},{}]})", "/orders"},
      {R"({"orders":[{"lines":[1,)", R"({"orders":[{"lines":null}]})", "/orders"},
      {R"({"orders":[{},{}],"note":"Th)", R"({"orders":[{}],"note":"This"})", "/orders"},
      {R"({"orders":[{},{},)", R"({"note":"None."})", ""},
      {R"({"stock":{"a":1,"b":2,"c)", R"({"stock":{"a":1}})", "/stock"},
      {R"({"stock":{"note":1,"b":2,"c)", R"({"stock":{"note":1}})", "/stock"},
      {R"({"stock":{"a":1,"b":2,"c)", R"({"stock":{"lines":1}})", "/stock"},
      {R"({"orders":"[{},{},{\"li)", R"({"orders":[{},{}]})", "/orders"},
      {R"({"note":5,"orders":[{},{},)", R"({"orders":[{}]})", "/orders"},
      {R"({"result":{"orders":[{},{},)", R"({"orders":[{}]})", "/orders"},
      {"<think>[1]</think>Here:\n```json\n{'orders': [{}, {},", R"({"orders":[{}]})", "/orders"}};
  for (const auto& each : cases) {
    const SecondAnswer second(orders_schema, each.cut, each.whole);
    ASSERT_EQ(second.verdict.outcome(), Outcome::truncated) << each.cut;
    EXPECT_EQ(second.verdict.findings()[0].path(), each.lacking) << each.cut;
  }
}

TEST(EarlierAnswers, LetALaterOneMendItsShapeAndOrder) {
  const struct {
    const char *cut, *whole;
  } cases[] = {{R"({"orders":[{"lines":[1,2]},{"lines":[3]},{)",
                R"({"orders":[{"lines":[3]},{"lines":[1,2]},{}]})"},
               {R"({"result":{"orders":[{},{},)", R"({"orders":[{},{}]})"},
               {R"({"note":"[1, 2, 3] and)", R"({"note":"[1]"})"},
               {R"({"orders":{"lines":[1],"note":"a",)", R"({"orders":[{"lines":[1]}]})"},
               {R"([{},{},{},)", R"({"orders":[{},{},{}]})"},
               {R"({"note":"a","thoughts":["b","c",)", R"({"note":"a"})"},
               {R"(<think>{"orders":[{},{},{},)", R"({"orders":[]})"}};
  for (const auto& each : cases) {
    EXPECT_EQ(SecondAnswer(orders_schema, each.cut, each.whole).verdict.outcome(), Outcome::valid)
        << each.cut;
  }
}

TEST(EarlierAnswers, TakeNoTextForAListThatOthersLack) {
  const SecondAnswer second("{}", R"([null,"[1, 2] Ibid)", R"([null,"[1, 2] Ibid."])");
  EXPECT_EQ(second.verdict.outcome(), Outcome::valid);
}

TEST(EarlierAnswers, FindNothingMissingOrChangedInTheRestOfTheSameText) {
  const SecondAnswer room("{}", R"(["Room 1)", R"(["Room 12"])");
  EXPECT_TRUE(room.earlier.changes_in(room.verdict.value().value(), 0).empty());

  testing::RandomJson random(14);
  for (int round = 0; round < 300; ++round) {
    const std::string whole = round % 2 == 0 ? random.object() : "[0," + random.value() + "]";
    const std::string cut = whole.substr(0, random.below(whole.size()));
    const SecondAnswer second("{}", cut, whole);
    if (!diagnose(Schema::parse("{}"), whole).value()) continue;
    ASSERT_TRUE(second.verdict.value()) << cut << "\n" << whole;
    EXPECT_TRUE(second.earlier.changes_in(*second.verdict.value(), 0).empty()) << cut;
  }
}

TEST(EarlierAnswers, MissTheLastItemWhereverItWasCut) {
  const std::string start = R"([10,"b",)";
  for (const std::string item : {"1250", R"("text")", R"({"a":[1]})", "[[2]]"}) {
    for (std::size_t size = 1; size <= item.size(); ++size) {
      const SecondAnswer second("{}", start + item.substr(0, size), R"([10,"b"])");
      EXPECT_EQ(second.verdict.outcome(), Outcome::truncated) << item.substr(0, size);
    }
  }
}

}  // namespace
}  // namespace holdform::exchange
