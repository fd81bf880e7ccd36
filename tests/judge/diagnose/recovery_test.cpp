#include "judge/diagnose/judging.hpp"

namespace holdform::testing {
namespace {

TEST(Wrappers, ComeOffInAnySpelling) {
  expect_all(any_object,
             {
                 {"```json\n{\"a\":1}\n```", R"({"a":1} markdown_wrap)"},
                 {"````JSON title=\"x\"\r\n{\"a\":1}\r\n````", R"({"a":1} markdown_wrap)"},
                 {"```{json}\n{\"a\":1}\n```", R"({"a":1} markdown_wrap)"},
                 {"```json\n{\"a\":1}", R"({"a":1} markdown_wrap)"},
                 {"{\"a\":1}\n```", R"({"a":1} markdown_wrap)"},
                 {"`{\"a\":1}`", R"({"a":1} markdown_wrap)"},
                 {"```\n{\"a\":1}\n```\nDone.", R"({"a":1} markdown_wrap prose_wrap)"},
                 {"On [0, 1) it's {x | x > 0}, so:\n```json\n{\"a\":1}\n```",
                  R"({"a":1} prose_wrap markdown_wrap)"},
                 {"Split on \"{\" and '[' first.\n{\"a\":1}", R"({"a":1} prose_wrap)"},
                 {"[ANSWER]\n{\"a\":1}\n[/ANSWER]", R"({"a":1} prose_wrap)"},
                 {"I apologize for the mistake. Here it is: {\"a\":1}", R"({"a":1} prose_wrap)"},
                 {"```python\nx = [1, 2]\n```\n{\"a\":1}", R"({"a":1} prose_wrap)"},
             });
}

TEST(Reasoning, NeverSuppliesTheAnswer) {
  expect_all(any_object,
             {
                 {"<Thinking>{\"a\":0}</Thinking>{\"a\":1}", R"({"a":1} reasoning_wrap)"},
                 {"Maybe {\"a\":0}? No.</think>\n{\"a\":1}", R"({"a":1} reasoning_wrap)"},
                 {"Try {\"a\": [ hmm</think>{\"a\":1}", R"({"a":1} reasoning_wrap)"},
                 {"Try {\"a\": \"ze</think>\n{\"a\":1}", R"({"a":1} reasoning_wrap)"},
                 {"[THINK]{\"a\":0}[/THINK]{\"a\":1}", R"({"a":1} reasoning_wrap)"},
                 {"<think>{\"a\":0}</think>", "invalid no_json! reasoning_wrap"},
                 {"{\"a\":0}</think>", "invalid no_json! reasoning_wrap"},
                 {"<think>{\"a\":0}", "truncated truncated! reasoning_wrap"},
             });
}

TEST(Scalars, CountOnlyWhereTheyStandAlone) {
  expect_all(R"({"type": "integer"})", {
                                           {"```\n42\n```", "42 markdown_wrap"},
                                           {"<answer>42</answer>", "42 prose_wrap"},
                                           {"<think>7?</think>42", "42 reasoning_wrap"},
                                           {"The total:\n42", "42 prose_wrap"},
                                           {"42 or 43", "invalid no_json!"},
                                           {"I saw <b>3</b> of them.", "invalid no_json!"},
                                           {"The answer is 42.", "invalid no_json!"},
                                       });
  expect_all(integers, {
                           {"The pages are [4, 9].", "[4,9] prose_wrap"},
                           {"Result: [4]", "[4] prose_wrap"},
                           {"As shown in [4, 9], none do.", "invalid no_json!"},
                           {"None do.\nSource: [4]", "invalid no_json!"},
                           {"Take row[-1] then.", "invalid no_json!"},
                       });
}

TEST(Deviations, AreRepairedWhereOneReadingIsLeft) {
  expect_all(any_object,
             {
                 {"{a: 'it\\'s', 'b': [None,],}",
                  R"({"a":"it's","b":[null]} parse_error parse_error parse_error parse_error)"},
                 {"/* note */ {\"a\":1} // done", R"({"a":1} parse_error parse_error)"},
                 {"{\"a\": 5 // no more than five\n}", R"({"a":5} parse_error)"},
                 {"{\"a\": [{}\n{}]}", R"({"a":[{},{}]} parse_error)"},
                 {"{“a”: “the \"big\" one”}", R"({"a":"the \"big\" one"} parse_error)"},
                 {"{\"a\": [ /* none */ ]}", R"({"a":[]} parse_error)"},
                 {R"({"a":{"b":1,"b":1.0}})", R"({"a":{"b":1}} duplicate_key/a/b)"},
             });
}

TEST(Deviations, AreRefusedWhereAGuessWouldBeNeeded) {
  const Schema schema = Schema::parse("{}");
  for (const std::string_view response : {"{\"a\": 1 \"b\": 2}",
                                          "[1\n000]",
                                          "[\"a\"\n\"b\"]",
                                          "[1,,2]",
                                          "{\"a\": 2 * 3}",
                                          "{\"a\": 007}",
                                          "{\"a\": .5}",
                                          "{\"a\": yes}",
                                          "{\"a\": \"x\"// y\"\n}",
                                          "{\"a\": “x\", \"b\": \"y”}",
                                          "{'a': 'it's'}",
                                          "{'a': '\\xe9'}",
                                          "[1, /* rest of the rows */]",
                                          "{\"a\": [ /* rows */ ]}",
                                          "[1] // etc.",
                                          "{\"a\":1}}",
                                          "{\"a\":{\"b\":1}}, \"c\":2}",
                                          "\"a\": 1, \"b\": {\"c\":2}}",
                                          "{{\"a\":1},{\"b\":2}}",
                                          "[NaN, {\"a\":1}]",
                                          "See [oops, {\"a\":1}, 3] there",
                                          "{\"a\": \"x\"} y\"}",
                                          "{\"a\": \"\xff\"}",
                                          "{\n  \"a\": [1\n}",
                                          "```json\n{\"a\": [1\n```"}) {
    const Verdict verdict = diagnose(schema, response);
    EXPECT_EQ(verdict.outcome(), Outcome::invalid) << response;
    EXPECT_EQ(verdict.cause(), Category::parse_error) << response;
  }
}

TEST(Backslashes, FollowWhatTheWholeValueShows) {
  expect_all(
      R"({"type": "array"})",
      {
          {R"(["\boxed{1}", "a \\ b", "\tan x", "1\n2"])",
           R"(["\\boxed{1}","a \\\\ b","\\tan x","1\n2"] lost_backslash/0 lost_backslash/2)"},
          {R"(["a \\ b", "\tan x", "\nthe", "\\frac"])",
           R"(["a \\ b","\u0009an x","\nthe","\\frac"])"},
          {R"(["lo = 0\nmid = 4"])", R"(["lo = 0\u000amid = 4"])"},
          {R"(["3 \nmid 7"])", R"(["3 \\nmid 7"] lost_backslash/0)"},
          {R"(["$5", "\neq", "$6"])", R"(["$5","\u000aeq","$6"])"},
          {R"(["\nthe", "\frac"])", "invalid parse_error/0! lost_backslash/1"},
          {R"(["it\'s\nok"])", R"(["it's\nok"] parse_error)"},
          {R"(["$x \to 0$"])", "invalid lost_backslash/0!"},
          {R"(["C:\users"])", R"(["C:\\users"] parse_error)"},
      });
}

TEST(Truncation, LeavesNoValue) {
  expect_all(any_object, {
                             {R"({"a": tru)", "truncated truncated!"},
                             {"{\"a\": {\n    \"b\": 1\n  }", "truncated truncated!"},
                             {"```json\n{\"a\": \"\xed\x95", "truncated truncated! markdown_wrap"},
                             {"{\"a\":1}\n{\"b\"", "truncated truncated!"},
                         });
  expect_all(any_object,
             {
                 {"", "truncated truncated!"},
                 {"Let me see", "truncated truncated!"},
                 {"{\n  \"a\": \"b\n}", "truncated truncated!"},
                 {"{\"a\":1} Then:\n```json", "truncated truncated! prose_wrap"},
                 {"{\"a\":1} I hope th", "truncated truncated! prose_wrap"},
             },
             {.finish = Finish::length});
}

TEST(Refusals, WithholdTheValue) {
  expect_all(any_object,
             {
                 {"I’m sorry. I can’t share that. Like this: {\"a\":1}", "invalid prose_wrap!"},
                 {"抱歉，我无法回答。{\"a\":1}", "invalid prose_wrap!"},
                 {"Here it is, since I cannot attach files: {\"a\":1}", R"({"a":1} prose_wrap)"},
             });
  expect_all(any_object, {{"{}", "refused refusal!"}}, {.finish = parse_finish_reason("SAFETY")});
}

TEST(Refusals, AreToldFromApologies) {
  const Schema schema = Schema::parse(any_object);
  const auto has_value = [&](const std::string& prose) {
    return diagnose(schema, prose + " {\"a\":1}").value().has_value();
  };
  for (const char* refusal :
       {"I could not do that.", "Thanks, but I really can't.", "I'll have to decline.",
        "That's not something I do.", "Ich kann Ihnen nicht helfen.", "<error>"}) {
    EXPECT_FALSE(has_value(refusal)) << refusal;
  }
  for (const char* opening : {"Sorry, qty cannot be a string. Fixed:", "I can't wait to help!",
                              "I couldn't find a date, so I used null:"}) {
    EXPECT_TRUE(has_value(opening)) << opening;
  }
}

TEST(Comments, AreToldFromOmissions) {
  const Schema schema = Schema::parse("{}");
  for (const std::string omission :
       {"two more follow", "first 2 of 40", "und 40 weitere", "还有40个"}) {
    EXPECT_FALSE(diagnose(schema, "[1, 2 // " + omission + "\n]").value()) << omission;
  }
  EXPECT_FALSE(diagnose(schema, "{\"a\": 1 // other fields\n}").value());
  for (const std::string comment : {"remaining stock", "tax omitted", "more accurate now"}) {
    EXPECT_TRUE(diagnose(schema, "{\"a\": 1 // " + comment + "\n}").value()) << comment;
  }
}

TEST(SeveralValues, GiveOneOnlyIfNoneDisputesIt) {
  expect_all(
      part,
      {
          {R"({"item":"a","qty":1} {"qty":1.0,"item":"a"})",
           R"({"item":"a","qty":1} multiple_values)"},
          {"{\"note\":1}\n{\"item\":\"a\",\"qty\":1}", R"({"item":"a","qty":1} multiple_values)"},
          {R"({"item":"a","qty":1} or {"item":"b","qty":NaN})",
           "invalid prose_wrap multiple_values!"},
          {R"({"item":"a","qty":1} {"result":{"item":"b"}})", "invalid multiple_values!"},
          {R"({"type":"object","properties":{"item":{"type":"string"}}} {"item":"a","qty":1})",
           R"({"item":"a","qty":1} multiple_values)"},
      });
  expect_all(integers,
             {{"Format: [1, 2]\nAnswer: [3, \"x\"]", "invalid prose_wrap multiple_values!"}});
  expect_all(R"({"properties": {"qty": {"type": "integer"}}})",
             {{"{\"id\":1}\n{\"qty\":\"many\"}", "invalid multiple_values!"}});
}

TEST(Prose, OffersNoObjectThatLacksEveryField) {
  expect_all(R"({"properties": {"qty": {}}})",
             {
                 {R"(Given {"id":1}, I do not know.)", "invalid no_json!"},
                 {R"(Given {"id":1}, I say: {"qty":2})", R"({"qty":2} prose_wrap multiple_values)"},
             });
}

TEST(Strings, AreDecodedOnlyWhereNoStringIsAllowed) {
  expect_all(
      R"({"items": {"anyOf": [{"type": "integer"}, {"type": "array"}, {"type": "null"}]}})",
      {
          {R"(["7", "\"[1]\""])", "[7,[1]] type_mismatch/0 stringified_json/1"},
          {R"(["nil", "1.5", "07", "[1,,]"])",
           "invalid union_mismatch/0! union_mismatch/1! union_mismatch/2! union_mismatch/3!"},
          {R"(["[{\"a\":1,\"a\":2}]"])", "invalid duplicate_key/0! stringified_json/0"},
      });
}

TEST(ExtraWrappers, ComeOffOnlyIfTheyMeanNothing) {
  expect_all(part,
             {
                 {R"([{"item":"a","qty":1}])", R"({"item":"a","qty":1} extra_wrapper)"},
                 {R"({"data":{"item":"a","qty":"1"}})",
                  R"({"item":"a","qty":1} extra_wrapper type_mismatch/qty)"},
                 {R"({"exampleOutput":{"item":"a","qty":1}})",
                  "invalid missing_field/item! missing_field/qty! extra_field/exampleOutput!"},
             });
  expect_all(R"({"required": ["a"]})", {{R"({"b":1})", "invalid missing_field/a!"}});
}

TEST(Echoes, AreToldFromFieldsNamedLikeKeywords) {
  expect_all(R"({"type": "object", "properties": {"name": {}}})",
             {
                 {R"({"type":"object","properties":{"name":"Ada"}})", "invalid schema_mirroring!"},
                 {R"({"type":"Feature","properties":{"name":"Ada"},"id":1})",
                  R"({"type":"Feature","properties":{"name":"Ada"},"id":1})"},
                 {R"({"title":"a","description":"b","type":"object"})",
                  R"({"title":"a","description":"b","type":"object"})"},
             });
}

TEST(Guesses, AreMadeOnlyOnRequest) {
  constexpr std::string_view schema = R"({"additionalProperties": false, "required": ["level"],
    "properties": {"level": {"enum": ["low", "élevé", "ab", "AB"]}, "note": {"type": "string"}}})";
  expect_all(schema, {{R"({"level":"LOW","note":null,"x":1})",
                       "invalid enum_violation/level! type_mismatch/note! extra_field/x!"}});
  expect_all(
      schema,
      {
          {R"({"level":"ÉLEVÉ","note":null,"x":1})",
           R"({"level":"élevé"} enum_violation/level type_mismatch/note extra_field/x)"},
          {R"({"level":"Ab"})", "invalid enum_violation/level!"},
          {R"({"level":null,"note":null})", "invalid enum_violation/level! type_mismatch/note"},
          {R"({"out":{"level":"LOW"}})", R"({"level":"low"} extra_wrapper enum_violation/level)"},
      },
      {.accept = {true, true, true}});
}

TEST(Strict, IsAPlainValidator) {
  expect_all(part,
             {
                 {"```\n{}\n```", "invalid parse_error!"},
                 {R"({"item":"\frac","qty":0,"qty":2})", R"({"item":"\u000crac","qty":2})"},
                 {R"({"item":"a","qty":"2"})", "invalid type_mismatch/qty!"},
             },
             {.strict = true});
}

TEST(Limits, AreNeverAPass) {
  const Schema schema = Schema::parse("{}");
  for (const std::string& response :
       {std::string(600, '[') + std::string(600, ']'), "```\n" + std::string(100'000, '['),
        std::string("[1e9999999999999999]"), std::string(max_response_bytes, ' ') + "1"}) {
    EXPECT_EQ(diagnose(schema, response).cause(), Category::limit_exceeded);
  }
}

}  // namespace
}  // namespace holdform::testing
