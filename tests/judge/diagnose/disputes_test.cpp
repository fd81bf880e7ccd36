#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "holdform/diagnose.hpp"
#include "support/random_json.hpp"

namespace holdform {
namespace {

using Texts = std::vector<std::string>;

constexpr const char* order_schema = R"({"properties": {
  "total": {"type": ["number", "string", "null"]}, "lines": {}, "unit": {"enum": ["m", "M"]},
  "point": {"prefixItems": [{"type": "number"}, {"type": "number"}]},
  "notes": {"x-grounded": false, "properties": {"mood": {"enum": ["glad", "sad"]}}}}})";

Verdict judged_with(const std::string& answer, const Texts& opinions) {
  std::vector<json::Document> documents;
  std::vector<json::Value> values;
  for (const std::string& opinion : opinions)
    values.push_back(documents.emplace_back(json::Document::parse(opinion)).root());
  return diagnose(Schema::parse(order_schema), answer, {.strict = true, .opinions = values});
}

Texts disputed(const std::string& answer, const Texts& opinions) {
  const Verdict verdict = judged_with(answer, opinions);
  Texts paths;
  for (const Finding& finding : verdict.findings()) {
    if (finding.category() == Category::disputed) paths.push_back(finding.path());
  }
  return paths;
}

TEST(Disputes, EachScalarNeedsOneOpinionThatSharesIt) {
  EXPECT_EQ(disputed(R"({"a":1,"b":true,"c":"x","unit":"m"})",
                     {R"({"a":1.0,"b":false,"c":"y","unit":"M"})", R"({"a":2,"c":" X"})"}),
            (Texts{"/b", "/unit"}));
  EXPECT_EQ(disputed(R"({"total":"12.50"})", {R"({"total":12.5})"}), Texts{});
}

TEST(Disputes, NullBlankEmptyAndAbsentSayTheSame) {
  const Texts nothings = {R"({})", R"({"total":null})", R"({"total":" "})"};
  for (const std::string& nothing : nothings) {
    for (const std::string& other : nothings)
      EXPECT_EQ(disputed(nothing, {R"({"total":0})", other}), Texts{});
    EXPECT_EQ(disputed(nothing, {R"({"total":0})", R"({"total":5})"}), Texts{"/total"});
    EXPECT_EQ(disputed(R"({"total":0})", {nothing}), Texts{"/total"});
  }
  EXPECT_EQ(disputed(R"({"lines":[]})", {R"({"lines":null})"}), Texts{});
  EXPECT_EQ(disputed(R"({"lines":[]})", {R"({"lines":5})"}), Texts{"/lines"});
}

TEST(Disputes, ItemsArePairedByContent) {
  EXPECT_EQ(
      disputed(R"([{"n":"a","q":1},{"n":"b","q":2}])", {R"([{"n":"b","q":3},{"n":"a","q":1}])"}),
      Texts{"/1/q"});
  EXPECT_EQ(disputed(R"([{"n":"a","q":1,"r":5},{"n":"b","q":2,"r":6}])",
                     {R"([{"n":"a","q":2,"r":5},{"n":"b","q":1,"r":6}])"}),
            (Texts{"/0/q", "/1/q"}));
  EXPECT_EQ(disputed(R"({"point":[1,2]})", {R"({"point":[2,1]})"}),
            (Texts{"/point/0", "/point/1"}));
}

TEST(Disputes, ASurplusOrDoubledItemIsDisputedButNotForItsNulls) {
  EXPECT_EQ(disputed(R"([{"n":"a","q":null},{"n":"a","q":null}])", {R"([{"n":"a"}])"}),
            Texts{"/1/n"});
}

TEST(Disputes, AListLacksOnlyAnItemThatEveryOpinionHas) {
  EXPECT_EQ(disputed(R"({"lines":[1]})", {R"({"lines":[2,1]})", R"({"lines":[1,2,3]})"}),
            Texts{"/lines"});
  EXPECT_EQ(disputed("[1]", {"[1,2]", "[1,3]"}), Texts{});
  EXPECT_EQ(disputed("[1,7]", {"[1,2]"}), Texts{"/1"});
}

TEST(Disputes, OnlyTextIsExemptWhereGroundingIsOff) {
  EXPECT_EQ(
      disputed(R"({"notes":{"gist":"Late","tags":["a"],"due":"2026-01-02","n":1,"mood":"sad"}})",
               {R"({"notes":{"gist":"Overdue","tags":["b","c"],"due":"2026-02-01","n":2,
                                   "mood":"glad"}})"}),
      (Texts{"/notes/due", "/notes/n", "/notes/mood"}));
}

TEST(Disputes, TheUserLearnsHowToExemptTextAndTheModelDoesNot) {
  const Verdict verdict = judged_with(R"({"gist":"It is late"})", {R"({"gist":"Overdue"})"});
  EXPECT_NE(verdict.findings()[0].message().find("x-grounded"), std::string::npos);
  EXPECT_EQ(verdict.feedback().find("x-grounded"), std::string::npos);
}

TEST(Disputes, NothingOfAnOpinionIsGivenAway) {
  const Verdict verdict =
      judged_with(R"({"total":1,"lines":[],"ages":{}})",
                  {R"({"total":"Secret","lines":["Secret"],"ages":{"Secret":3}})"});
  EXPECT_EQ(verdict.findings().size(), 3U);
  EXPECT_EQ(verdict.to_json().find("Secret"), std::string::npos);
}

TEST(Disputes, AValueThatBreaksTheSchemaIsNotDisputedToo) {
  EXPECT_EQ(disputed(R"({"total":true,"a":1})", {R"({"total":1,"a":2})"}), Texts{"/a"});
}

TEST(Disputes, AnEqualOpinionClearsAllAndDisputesAreMutual) {
  testing::RandomJson random(15);
  for (int round = 0; round < 500; ++round) {
    const std::string answer = random.object();
    const std::string other = random.object();
    ASSERT_EQ(disputed(answer, {other, answer}), Texts{}) << answer << other;
    ASSERT_EQ(disputed(answer, {other}).empty(), disputed(other, {answer}).empty())
        << answer << other;
  }
}

}  // namespace
}  // namespace holdform
