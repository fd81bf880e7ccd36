#include "judge/diagnose/judging.hpp"

namespace holdform::testing {
namespace {

constexpr std::string_view counted_facts = R"json({"type": "object", "required": ["facts", "count"],
  "properties": {"facts": {"type": "array", "items": {"type": "string", "maxLength": 3}},
                 "count": {"type": "integer", "maximum": 5}},
  "x-rules": [{"rule": "size(self.facts) == self.count", "message": "count the facts"}]})json";

TEST(Rules, AreReportedBesideOtherFaults) {
  expect_all(counted_facts,
             {{R"({"facts":["a"],"count":1})", R"({"facts":["a"],"count":1})"},
              {R"({"facts":["long"],"count":9})",
               "invalid rule_violation! length_bound/facts/0! range_bound/count!"},
              {R"({"facts":[1],"count":2})", "invalid rule_violation! type_mismatch/facts/0!"}});
}

TEST(Rules, AddNoNoiseAboutMalformedFields) {
  expect_all(counted_facts, {{R"({"facts":[]})", "invalid missing_field/count!"},
                             {R"({"facts":"abc","count":1})", "invalid type_mismatch/facts!"},
                             {R"({"facts":[],"count":"many"})", "invalid type_mismatch/count!"},
                             {"3", "invalid type_mismatch!"}});
  expect_all(R"json({"allOf": [{"x-rules": [{"rule": "self.all(x, x > 0)"}]},
                               {"items": {"type": "number"}}]})json",
             {{"[1, null]", "invalid type_mismatch/1!"},
              {"[-1, null]", "invalid rule_violation! type_mismatch/1!"}});
}

TEST(Rules, SeeTheRecoveredValue) {
  expect_all(counted_facts,
             {{R"({"facts":"[\"a\"]","count":"1"})",
               R"({"facts":["a"],"count":1} stringified_json/facts type_mismatch/count)"},
              {R"({"facts":[],"count":"1"})", "invalid rule_violation! type_mismatch/count"}});
}

TEST(Rules, DoNotRunUnderStrictUnlessAsked) {
  constexpr std::string_view response = R"({"facts":[],"count":1})";
  expect_all(counted_facts, {{response, response}}, {.strict = true});
  expect_all(counted_facts, {{response, "invalid rule_violation!"}},
             {.strict = true, .rules_when_strict = true});
}

TEST(Rules, AssertAtAnyLevel) {
  expect_all(R"({"$schema": "http://json-schema.org/draft-07/schema#",
    "definitions": {"n": {"type": "integer", "x-rules": [{"rule": "self > 0"}]}},
    "items": {"$ref": "#/definitions/n", "x-rules": [{"rule": "self < 9"}]}})",
             {{"[1, 0, 9]", "invalid rule_violation/1! rule_violation/2!"}});
  expect_all(
      R"({"oneOf": [{"x-rules": [{"rule": "self > 5"}]}, {"x-rules": [{"rule": "self % 2 == 0"}]}]})",
      {{"7", "7"}, {"2", "2"}, {"3", "invalid union_mismatch!"}, {"8", "invalid union_mismatch!"}});
}

TEST(Rules, AnErrorIsNoPassUnderNotOrIf) {
  for (const std::string_view schema :
       {R"({"not": {"x-rules": [{"rule": "1 / self > 0"}]}})",
        R"({"if": {"allOf": [{"x-rules": [{"rule": "1 / self > 0"}]}]}, "then": false})"}) {
    expect_all(schema, {{"-1", "-1"}, {"0", "invalid rule_violation!"}});
  }
}

TEST(Rules, ShareTheWorkLimit) {
  std::string list = "[0";
  for (int i = 0; i < 999; ++i) list += ",0";
  expect_all(R"json({"not": {"x-rules": [
    {"rule": "self.exists(a, self.exists(b, self.exists(c, false)))"}]}})json",
             {{list + "]", "invalid limit_exceeded!"}});
}

TEST(Rules, AFindingSaysWhatWasRead) {
  const Verdict verdict = diagnose(Schema::parse(counted_facts), R"({"facts":["a"],"count":2})");
  ASSERT_EQ(verdict.findings().size(), 1U);
  const Finding& finding = verdict.findings()[0];
  EXPECT_EQ(finding.message(), "count the facts; got facts: 1 item, count: 2");
  EXPECT_EQ(finding.keyword(), "x-rules");
  EXPECT_TRUE(finding.limit()->find("rule"));
  EXPECT_EQ(std::vector(finding.rule_fields().begin(), finding.rule_fields().end()),
            (std::vector<std::string>{"facts", "count"}));

  const Verdict erred = diagnose(Schema::parse(R"({"x-rules": [{"rule": "self.a > 0"}]})"), "{}");
  EXPECT_EQ(erred.findings()[0].message(),
            "must satisfy self.a > 0; this cannot be checked, as self.a is missing");
}

TEST(Rules, ReadDeclaredVariables) {
  const Schema schema =
      Schema::parse(R"({"x-rules": [{"rule": "self in ids"}]})", {.rule_variables = {"ids"}});
  const auto values = json::Document::parse(R"({"ids": [1]})");
  EXPECT_EQ(summary(diagnose(schema, "1", {.rule_variables = values.root()})), "1");
  EXPECT_EQ(summary(diagnose(schema, "2", {.rule_variables = values.root()})),
            "invalid rule_violation!");
  EXPECT_EQ(summary(diagnose(schema, "1")), "invalid rule_violation!");
}

TEST(Rules, ABadOneIsRefusedWithItsPlace) {
  const std::pair<std::string, std::string_view> examples[] = {
      {R"({"rule": "true"})", "/items/x-rules"},
      {R"(["true"])", "/items/x-rules/0"},
      {R"([{"rule": "true", "mesage": ""}])", "/items/x-rules/0/mesage"},
      {R"([{"rule": "self >"}])", "/items/x-rules/0/rule"}};
  for (const auto& example : examples) {
    try {
      (void)Schema::parse(R"({"items": {"x-rules": )" + example.first + "}}");
      ADD_FAILURE() << example.first;
    } catch (const SchemaError& error) {
      EXPECT_EQ(error.pointer(), example.second);
    }
  }
}

}  // namespace
}  // namespace holdform::testing
