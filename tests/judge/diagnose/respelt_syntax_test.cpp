#include <string>

#include "json/writer.hpp"
#include "judge/diagnose/judging.hpp"
#include "support/random_json.hpp"

namespace holdform::testing {
namespace {

void expect_no_value(std::initializer_list<std::string_view> responses) {
  for (const std::string_view response : responses) {
    const Verdict verdict = diagnose(Schema::parse("{}"), response);
    EXPECT_FALSE(verdict.value()) << response << " gives " << summary(verdict);
  }
}

TEST(DoubledBraces, AreSingleOnes) {
  expect_all(any_object, {
                             {R"({{"a": [{{"b": 1}}]}})", R"({"a":[{"b":1}]} parse_error)"},
                             {R"({{"a": {{"b": {{}}}}}})", R"({"a":{"b":{}}} parse_error)"},
                             {R"({{"a": {"b": "{x}"}}})", R"({"a":{"b":"{x}"}} parse_error)"},
                             {R"({{"a": 1})", "truncated truncated!"},
                         });
  expect_no_value({R"({{"a": "Hello {{name}}"}})", R"({{"a": 1}, {"b": 2}})", R"({{{"a": 1}}})",
                   R"({{"a": 1}}})", R"({"a": {{name}}})"});
}

TEST(WidePunctuation, StandsForTheAsciiFormBetweenTokensOnly) {
  expect_all("{}",
             {
                 {R"({"a"："好，的"，"b"：[1，22]})", R"({"a":"好，的","b":[1,22]} parse_error)"},
                 {R"(｛"a"：［true］｝)", R"({"a":[true]} parse_error)"},
                 {"\u3000{\"a\": 1}\u00A0\n", R"({"a":1} parse_error parse_error)"},
                 {"{＂a＂: 1}", R"({"a":1} parse_error)"},
                 {"{\u00A0\"a\"\u202F:\u3000 1\u200B}", R"({"a":1} parse_error)"},
             });
  expect_no_value({"[1，480]", "{a: 1，480: 2}", "[1\u202F480]", "[１２]",
                   R"({“a”：“x"，"b"：“y”})", R"({"a"：1}，"b"：2})",
                   R"(｛"a"：oops，"b"：[1]，"c"：{"d"：1}｝)", "\"a\"：1，\n\"b\"：{\"c\"：2}"});
}

TEST(EscapedAgain, IsReadOneLevelDown) {
  expect_all("{}",
             {
                 {R"({\"a\": \"say \\\"hi\\\"\\n\\u00e9 C:\\\\x \\\/\"})",
                  R"({"a":"say \"hi\"\né C:\\x /"} parse_error)"},
                 {R"({\n\t\"a\": [\"x\"]\r\n})", R"({"a":["x"]} parse_error)"},
                 {R"([\"\\frac{1}{2}\"])", R"(["\\frac{1}{2}"] parse_error lost_backslash/0)"},
                 {R"(\n[1]\n)", "[1] parse_error parse_error"},
                 {R"({\"a\": \"x\)", "truncated truncated!"},
                 {R"({\"a\": 1,\)", "truncated truncated!"},
             });
  expect_no_value({R"({\"a\": \"x", "b": \"y\"})", R"({\"a\": \"say \"hi\" now\"})",
                   R"({\n "a": "x\\ny"\n})", R"({\"path\": \"C:\\temp\\new\"})"});
}

TEST(EscapedAgain, GivesBackAnyObject) {
  const Schema schema = Schema::parse(any_object);
  RandomJson random(15);
  for (int round = 0; round < 2000; ++round) {
    const Verdict plain = diagnose(schema, random.object(), {.strict = true});
    const std::string quoted = json::quoted(plain.value_text(round % 2));
    const std::string response = quoted.substr(1, quoted.size() - 2);
    ASSERT_EQ(diagnose(schema, response).value_text(), plain.value_text()) << response;
  }
}

TEST(EncodedValues, MayDeviateAsAResponseMay) {
  expect_all(R"({"items": {"type": ["array", "boolean", "integer", "null"]}, "type": "array"})",
             {
                 {R"(["True", "null", " None ", "'7'"])",
                  "[true,null,null,7] type_mismatch/0 type_mismatch/1 type_mismatch/2 "
                  "type_mismatch/3"},
                 {R"(["['a', None,]"])",
                  R"([["a",null]] parse_error parse_error parse_error stringified_json/0)"},
                 {R"(["\"\\\"[1]\\\"\""])", "[[1]] stringified_json/0"},
             });
  const Schema schema = Schema::parse(R"({"items": {"type": ["array", "boolean", "integer"]}})");
  for (const char* const content : {"null", "TRUE", "yes", "", "1 2", "5 // or so", "[1", "[1] [2]",
                                    "[1, ...]", "[1, /* and 40 more */]", "[a, b]", "1，480"}) {
    EXPECT_FALSE(diagnose(schema, "[" + json::quoted(content) + "]").value()) << content;
  }
}

}  // namespace
}  // namespace holdform::testing
