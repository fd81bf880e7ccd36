#include "judge/diagnose/judging.hpp"

namespace holdform::testing {
namespace {

std::vector<bool> hidden_flags(const Verdict& verdict) {
  std::vector<bool> flags;
  for (const Finding& finding : verdict.findings()) flags.push_back(finding.hidden());
  return flags;
}

TEST(Findings, AreHiddenIfAPlainPipelineWouldNotReportThem) {
  const Schema schema = Schema::parse(part);
  const auto flags = [&](std::string_view text) { return hidden_flags(diagnose(schema, text)); };
  using Flags = std::vector<bool>;
  EXPECT_EQ(flags(R"({"item":1,"qty":0})"), (Flags{false, false}));
  EXPECT_EQ(flags(R"({"item":"a","qty":0,})"), (Flags{false, true}));
  EXPECT_EQ(flags("```\n{\"item\":\"a\",\"qty\":0,}\n```"), (Flags{false, true, true}));
  EXPECT_EQ(flags(R"({"item":1,"qty":"0"})"), (Flags{false, false, true}));
  EXPECT_EQ(flags(R"({"item":"\frac","qty":0})"), (Flags{true, false}));
}

TEST(Verdict, LeadsWithTheMostFrequentCategoryAndThenTheFirst) {
  const Schema schema = Schema::parse(R"({"items": {"maximum": 5, "maxLength": 1}})");
  EXPECT_EQ(diagnose(schema, R"(["aa", 9])").primary(), Category::length_bound);
  EXPECT_EQ(diagnose(schema, R"(["aa", 9, 9])").primary(), Category::range_bound);
  const Verdict wrapped = diagnose(schema, "Sure:\n```\n[9,]\n```");
  EXPECT_EQ(wrapped.primary(), Category::prose_wrap);
  EXPECT_EQ(wrapped.cause(), Category::range_bound);
}

TEST(Verdict, OutlivesItsSchemaAndResponse) {
  const Verdict verdict = diagnose(Schema::parse(part), std::string(R"({"item":"a","qty":0})"));
  EXPECT_EQ(verdict.to_json(),
            R"({"outcome":"invalid","primary":"range_bound","cause":"range_bound","findings":[)"
            R"({"category":"range_bound","path":"/qty","keyword":"minimum","limit":1,"actual":0,)"
            R"("recovered":false,"hidden":false,"message":"must be at least 1; got 0",)"
            R"("span":[18,19]}],"feedback":"Your answer could not be used:\n- /qty: must be at )"
            R"(least 1; got 0\nSend the whole corrected JSON value, and nothing else. Keep every )"
            R"(fact and item, even if that breaks a limit."})");
}

TEST(Messages, SayWhatIsAllowedAndWhatWasSent) {
  const std::array<std::string_view, 3> rows[] = {
      {R"({"type":["integer","null"]})", "true", "must be an integer or null; got true"},
      {R"({"enum":["a","b"]})", R"("c")", R"(must be one of "a", "b"; got "c")"},
      {R"({"maxLength":1})", R"("한글")", "must have at most 1 character; got 2"},
      {R"({"exclusiveMaximum":1})", "1", "must be less than 1; got 1"},
      {R"({"pattern":"^[a-z]{2,3}$"})", R"("ab-de")",
       R"(must match ^[a-z]{2,3}$; got "ab-de", which is too long (5 characters, at most 3) and in which "-" is not allowed as character 3)"},
      {R"({"uniqueItems":true})", "[1,2,1]", "items must all differ; this repeats /0"},
      {R"({"properties":{"a":{}},"additionalProperties":false})", R"({"b":1})",
       R"(the field "b" is not allowed; the fields are "a")"},
      {R"({"oneOf":[{"properties":{"k":{"const":"x"}}},{"properties":{"k":{"const":"y"}}}]})",
       R"({"k":"z"})", R"(the field "k" must be one of "x", "y"; got "z")"},
  };
  for (const auto& [schema, response, message] : rows) {
    const Verdict verdict = diagnose(Schema::parse(schema), response);
    ASSERT_EQ(verdict.findings().size(), 1U) << schema;
    EXPECT_EQ(verdict.findings().front().message(), message);
  }
}

TEST(Feedback, NamesFaultsUnderAFenceAndNotTheFence) {
  const std::string text = std::string(500, 'x');
  const std::string feedback =
      diagnose(Schema::parse(part), "```json\n{\"qty\": \"" + text + "\"}\n```").feedback();
  EXPECT_NE(feedback.find("/item: the required field"), std::string::npos);
  EXPECT_NE(feedback.find("/qty: must be an integer"), std::string::npos);
  EXPECT_EQ(feedback.find("fence"), std::string::npos);
  EXPECT_LT(feedback.size(), 300U);
}

TEST(Forced, IsTruncatedAtEachPlaceEvenIfTheValueHolds) {
  const std::vector<Forced> places{{"/tags/1", "maxLength"}, {"/a~1b/never/0", "max_tokens"}};
  for (const bool strict : {false, true}) {
    expect_all(
        any_object,
        {{R"({"tags": ["x", "abc"], "a/b": {}})", "truncated truncated/tags/1! truncated/a~1b!"},
         {R"({"tags": ["x)", "truncated truncated! truncated!"},
         {"", "truncated truncated! truncated!"},
         {"[]", "truncated truncated! truncated! type_mismatch!"}},
        {.strict = strict, .forced = places});
  }
  expect_all(any_object, {{"{}", "refused refusal!"}},
             {.finish = Finish::refusal, .forced = places});
}

TEST(Forced, IsReportedAsTheKeywordThatWasInTheWay) {
  const std::vector<Forced> places{{"/n", "maximum"}, {"/l", "maxItems"}};
  expect_all(any_object, {{R"({"n": 15, "l": []})", "invalid range_bound/n! item_count/l!"}},
             {.forced = places});
}

TEST(Forced, NamesTheLimitAndSaysWhatToShorten) {
  const std::vector<Forced> places{{"/tags/1", "maxLength"}, {"", "max_tokens"}};
  const Verdict verdict =
      diagnose(Schema::parse(any_object), R"({"tags": ["x", "ab\u00e9"]})", {.forced = places});

  ASSERT_EQ(verdict.findings().size(), 2U);
  EXPECT_EQ(verdict.findings()[0].keyword(), "max_tokens");
  EXPECT_EQ(verdict.findings()[1].keyword(), "maxLength");
  EXPECT_EQ(verdict.findings()[1].field(), "/tags/*");
  EXPECT_FALSE(verdict.findings()[1].limit());
  EXPECT_NE(verdict.feedback().find("/tags/1: this string was cut off by its maxLength; shorten "
                                    "your own wording, but never a name, a quotation or another "
                                    "fact (it was cut at 3 characters)"),
            std::string::npos)
      << verdict.feedback();
}

TEST(Feedback, SaysWhereTheSyntaxBreaks) {
  const std::string feedback = diagnose(Schema::parse(integers), "[1,\n NaN]").feedback();
  EXPECT_NE(feedback.find("line 2, column 2, near "), std::string::npos) << feedback;
}

TEST(Feedback, FoldsThousandsOfLikeFaults) {
  std::string response = "[";
  for (int i = 0; i < 5000; ++i) response += "true,";
  const std::string feedback = diagnose(Schema::parse(integers), response + "1]").feedback();
  EXPECT_NE(feedback.find("/*: 4949 more with the same fault"), std::string::npos);
  EXPECT_LT(feedback.size(), 3000U);
}

}  // namespace
}  // namespace holdform::testing
