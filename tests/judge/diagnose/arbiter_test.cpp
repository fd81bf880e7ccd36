#include "diagnose/arbiter.hpp"

#include <map>
#include <vector>

#include "diagnose/options.hpp"
#include "judging.hpp"

namespace holdform::testing {
namespace {

using diagnosis::Objection;

/// Accepts every value but those that it has objections for.
class ListedArbiter : public diagnosis::Arbiter {
 public:
  void begin() override {}
  std::span<const Objection> review(json::Value /*value*/, std::string_view json) override {
    last = json::to_string(json::Document::parse(json).root());
    return objections[last];
  }

  Verdict judge(std::string_view schema, std::string_view response) {
    return diagnosis::diagnose(Schema::parse(schema), response, {.arbiter = this});
  }

  std::map<std::string, std::vector<Objection>> objections;
  std::string last;
};

TEST(Arbiter, AcceptsWhatTheSchemaWouldNot) {
  EXPECT_EQ(summary(ListedArbiter().judge(integers, R"(["3"])")), R"(["3"])");
}

TEST(Arbiter, CannotReverseARefusalToRecover) {
  for (const char* response : {R"({"item": "a", "qty": 1)", R"({"qty": 1, "qty": 2})",
                               "{\"qty\": 1}\n{\"qty\": 2}", part.data()}) {
    EXPECT_FALSE(ListedArbiter().judge(part, response).value()) << response;
  }
}

TEST(Arbiter, ObjectionsBecomeFindings) {
  ListedArbiter arbiter;
  arbiter.objections["[1,7]"] = {{Category::rule_violation, "/1", "is\nunlucky"}};
  const Verdict verdict = arbiter.judge(integers, "```\n[1, 7]\n```");

  ASSERT_EQ(summary(verdict), "invalid markdown_wrap rule_violation/1!");
  const Finding& finding = verdict.findings()[1];
  EXPECT_EQ(finding.span(), (Span{8, 9}));
  EXPECT_EQ(finding.field(), "/*");
  EXPECT_TRUE(finding.hidden());
  EXPECT_EQ(finding.message(), "is\\nunlucky; got 7");
  EXPECT_TRUE(finding.rule_fields().empty());
}

TEST(Arbiter, OnlyTheViolationsThatItSharesStand) {
  ListedArbiter arbiter;
  arbiter.objections[R"({"qty":0,"x":1})"] = {{Category::range_bound, "/qty", "too small"}};
  const Verdict verdict = arbiter.judge(part, R"({"qty": 0, "x": 1})");

  ASSERT_EQ(summary(verdict), "invalid range_bound/qty!");
  EXPECT_EQ(verdict.findings()[0].keyword(), "minimum");
}

TEST(Arbiter, SeesTheAnswerLast) {
  ListedArbiter arbiter;
  arbiter.objections[R"({"list":["3"]})"] = {{Category::type_mismatch, "", "no list"}};
  arbiter.objections[R"(["3"])"] = {{Category::type_mismatch, "/0", "no integer"}};
  const Verdict verdict = arbiter.judge(integers, R"({"list": ["3"]})");

  EXPECT_EQ(verdict.value_text(), "[3]");
  EXPECT_EQ(arbiter.last, "[3]");
}

}  // namespace
}  // namespace holdform::testing
