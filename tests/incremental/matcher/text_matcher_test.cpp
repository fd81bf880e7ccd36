#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "holdform/matcher.hpp"
#include "support/random_json.hpp"
#include "support/random_schema.hpp"
#include "support/test_data.hpp"

namespace holdform {
namespace {

struct Death {
  const char* schema;
  /// Alive up to its last byte.
  std::string_view text;
  const char* pointer;
  const char* keyword;
  const char* message;
};

TEST(TextMatcher, DiesAtTheFirstHopelessByteAndSaysWhy) {
  const Death deaths[] = {
      {R"({"properties":{"a":{"enum":["red","green"]}}})", R"({"a": "b)", "/a", "enum",
       R"(must be one of "red", "green")"},
      {R"({"const":"é"})", R"("\u00f)", "", "const", R"(must be "é")"},
      {R"({"properties":{"name":{}},"additionalProperties":false})", R"({"x)", "",
       "additionalProperties", R"(has a field that is not allowed; it may still have "name")"},
      {R"({"items":{"maxLength":3}})", R"(["", "abcd)", "/1", "maxLength",
       "must have at most 3 characters"},
      {R"({"maxLength":1})", R"("\ud83d\ude00\)", "", "maxLength", "must have at most 1 character"},
      {R"({"minLength":2})", R"("a")", "", "minLength", "must have at least 2 characters"},
      {R"({"pattern":"^[a-z]+$"})", R"("ab1)", "", "pattern",
       R"(must match the pattern "^[a-z]+$")"},
      {R"({"pattern":"^a+xyz$","maxLength":5})", R"("aaa)", "", "maxLength",
       "must have at most 5 characters"},
      {R"({"format":"date"})", R"("2023-02-29)", "", "format",
       R"(must have the format date, as in "2025-03-14")"},
      {R"({"properties":{"a/b":{"type":["integer","null"]}}})", R"({"a/b":[)", "/a~1b", "type",
       "must be null or an integer"},
      {R"({"items":{"minimum":0,"maximum":10}})", "[999,", "/0", "maximum",
       "must be a number that is at least 0 and at most 10"},
      {R"({"minimum":30,"maximum":40})", "2", "", "minimum",
       "must be a number that is at least 30 and at most 40"},
      {R"({"type":"integer"})", "1.5 ", "", "type", "must be an integer"},
      {R"({"maxItems":1})", "[1,", "", "maxItems", "must have at most 1 item"},
      {R"({"minItems":2})", "[1]", "", "minItems", "must have at least 2 items"},
      {R"({"contains":{"type":"null"},"maxItems":2})", "[1,2", "/1", "type", "must be null"},
      {R"({"uniqueItems":true})", R"([{"a":1,"b":2},{"b":2.0,"a":1})", "/1", "uniqueItems",
       "must differ from the earlier items"},
      {R"({"uniqueItems":true,"items":{"enum":["x","y"]}})", R"(["x","x)", "/1", "uniqueItems",
       "must differ from the earlier items"},
      {R"({"required":["a","b"]})", R"({"b":1})", "", "required",
       R"(lacks the required field "a")"},
      {R"({"required":["a"],"maxProperties":1})", R"({"b)", "", "maxProperties",
       "must have at most 1 field"},
      {R"({"oneOf":[{"required":["a"]},{"required":["b"]}]})", R"({"a":1,"b")", "", "properties",
       "has a field that is not allowed"},
      {R"({"properties":{"a":{"$ref":"#/$defs/loop"}},"$defs":{"loop":{"type":"object","required":["x"],"properties":{"x":{"$ref":"#/$defs/loop"}}}}})",
       R"({"a")", "", "properties", "has a field that is not allowed"},
      {R"({"x-rules":[{"rule":"self.a < self.b","message":"a comes first"}]})", R"({"a":2,"b":1})",
       "", "x-rules", R"(breaks the rule "a comes first")"},
      {"{}", R"({"a":1,"\u0061")", "", "duplicate_key", "has a key twice"},
      {R"({"properties":{"a":{},"b":{}},"additionalProperties":false})", "{\"a\":1,\"\xC3", "",
       "additionalProperties", R"(has a field that is not allowed; it may still have "b")"},
      {R"({"uniqueItems":true,"items":{"enum":["x","y"]}})", R"(["x","")", "/1", "enum",
       R"(must be one of "x", "y")"},
      {R"({"anyOf":[{"properties":{"k":{"const":"cat"}}},{"properties":{"k":{"const":"dog"}}}]})",
       R"({"k":"x)", "/k", "enum", R"(must be one of "cat", "dog")"},
      {R"({"const":[1,2]})", "[1]", "", "const", "must be [1,2]"},
      {R"({"not":{"items":{"type":"null"}}})", "[null]", "", "not",
       "is an array that the schema rules out"},
      {R"({"not":{"uniqueItems":true}})", "[1]", "", "not", "is a value that the schema rules out"},
      {R"({"oneOf":[{"properties":{"a":{}},"required":["a"]},{"properties":{"b":{}},"required":["b"]}],"unevaluatedProperties":false})",
       R"({"a":1,)", "", "unevaluatedProperties", "has a field that is not allowed"},
      {"{}", "[01", "/0", "syntax", "is not JSON"},
      {"{}", "\"\xED\xA0", "", "syntax", "is not JSON"},
      {"{}", "{} x", "", "syntax", "is not JSON"},
  };
  for (const Death& death : deaths) {
    SCOPED_TRACE(std::string(death.schema) + " " + std::string(death.text));
    TextMatcher matcher(Schema::parse(death.schema));
    ASSERT_EQ(matcher.feed(death.text), Progress::dead);
    const MatchFault fault = matcher.fault().value_or(MatchFault());
    EXPECT_EQ(fault.offset, death.text.size() - 1);
    EXPECT_EQ(fault.pointer, death.pointer);
    EXPECT_EQ(fault.keyword, death.keyword);
    EXPECT_EQ(fault.message, death.message);
  }
}

TEST(TextMatcher, LetsAnExponentSaveANumber) {
  TextMatcher matcher(Schema::parse(R"({"maximum":10})"));
  EXPECT_EQ(matcher.feed("9"), Progress::complete);
  EXPECT_EQ(matcher.feed("99"), Progress::alive);
  EXPECT_EQ(matcher.feed("e-2"), Progress::complete);
}

TEST(TextMatcher, TriesBytesWithoutDying) {
  TextMatcher matcher(Schema::parse(R"({"items":{"type":"integer"},"uniqueItems":true})"));
  EXPECT_TRUE(matcher.try_feed("[1,"));
  EXPECT_FALSE(matcher.try_feed("2,true"));
  EXPECT_TRUE(matcher.allows("2]"));
  TextMatcher copy = matcher;
  EXPECT_EQ(matcher.feed("2]"), Progress::complete);
  EXPECT_EQ(copy.feed("1]"), Progress::dead);
}

TEST(TextMatcher, TakesASkippedValueOnTrust) {
  TextMatcher matcher(Schema::parse(R"({"items":{"enum":["abc"]},"maxItems":2})"));
  matcher.feed(R"(["a)");
  EXPECT_EQ(matcher.skip_value(), Progress::alive);
  matcher.feed(",");
  EXPECT_EQ(matcher.skip_value(), Progress::alive);
  EXPECT_EQ(matcher.feed(","), Progress::dead);
}

TEST(TextMatcher, ListsWhatWaitsForAValueToClose) {
  const TextMatcher matcher(Schema::parse(
      R"({"properties":{"a":{"pattern":"^(.)\\1$"},"b":{"pattern":"^a","maxLength":4},
          "c":{"items":{"type":"object"},"uniqueItems":true}}})"));
  std::string listed;
  for (const Deferral& each : matcher.deferred()) listed += each.pointer + " " + each.keyword + ";";
  EXPECT_EQ(listed, "/properties/a pattern;/properties/c uniqueItems;");
}

TEST(TextMatcher, TellsClosedRivalsApartOnTheWay) {
  const TextMatcher fresh(Schema::parse(R"({"type":"object","oneOf":[
      {"properties":{"a":{},"b":{}},"additionalProperties":false},
      {"properties":{"a":{},"c":{}},"additionalProperties":{"type":"null"},"maxProperties":9,
       "allOf":[{"properties":{"a":{},"b":{},"c":{}},"additionalProperties":false}]}]})"));
  EXPECT_TRUE(fresh.deferred().empty());
  EXPECT_EQ(TextMatcher(fresh).feed(R"({"a":1,"b":2})"), Progress::complete);
  EXPECT_EQ(TextMatcher(fresh).feed(R"({"b":null,"c":2})"), Progress::complete);
  EXPECT_EQ(TextMatcher(fresh).feed(R"({"b":null})"), Progress::dead);
  EXPECT_EQ(TextMatcher(fresh).feed(R"({"a":1})"), Progress::dead);
}

TEST(TextMatcher, KeepsToTheParsersDepth) {
  const Schema any = Schema::parse("{}");
  EXPECT_EQ(
      TextMatcher(any).feed(std::string(json::max_depth, '[') + std::string(json::max_depth, ']')),
      Progress::complete);
  EXPECT_EQ(TextMatcher(any).feed(std::string(json::max_depth + 1, '[')), Progress::dead);
}

TEST(TextMatcher, ReadsLongTextsUnderRivalBranches) {
  std::string text = R"({"list":[{)";
  for (int key = 0; key < 20'000; ++key) text += "\"k" + std::to_string(key) + "\":[1],";
  const Schema schema = Schema::parse(R"({"additionalProperties":{"items":{"anyOf":[
      {"patternProperties":{"^k\\d+$":{}},"additionalProperties":false},{"required":["end"]}]}}})");
  EXPECT_EQ(TextMatcher(schema).feed(text + R"("end":0}]})"), Progress::complete);
  EXPECT_EQ(TextMatcher(schema).feed(text + R"("x":0})"), Progress::dead);
  EXPECT_EQ(TextMatcher(schema).feed(text + R"("k7")"), Progress::dead);
}

TEST(TextMatcher, AgreesWithTheEvaluatorOnRandomSchemas) {
  std::size_t valid = 0;
  std::size_t all = 0;
  for (std::uint64_t seed = 0; seed < testing::rounds(1500); ++seed) {
    testing::RandomSchema random(seed);
    const std::string source = random.schema();
    const Schema schema = Schema::parse(source);
    const TextMatcher fresh(schema);
    for (int round = 0; round < 30; ++round, ++all) {
      const std::string text = random.value();
      const std::size_t cut = random.below(text.size());
      TextMatcher matcher = fresh;
      matcher.feed(text.substr(0, cut));
      const bool is_valid = testing::is_valid(schema, text);
      ASSERT_EQ(matcher.feed(text.substr(cut)) == Progress::complete, is_valid) << source << "\n"
                                                                                << text;
      valid += is_valid ? 1 : 0;
    }
  }
  EXPECT_GT(valid, all / 5);
  EXPECT_LT(valid, all - all / 5);
}

TEST(TextMatcher, AgreesWithTheParserOnDamagedText) {
  const Schema schema =
      Schema::parse(R"({"maxLength":12,"additionalProperties":{"$ref":"#"},"items":{"$ref":"#"}})");
  const TextMatcher fresh(schema);
  constexpr auto damage =
      std::to_array<std::string_view>({"", "\\ud83d", "\\ude00", "\\uD83D\\n", "\\u00", "\"", "\\",
                                       "\xC3", "\xF4\x90", ",", "e", ".", "0", "-", " ", "}"});
  testing::RandomJson random(7);
  for (std::size_t round = 0; round < testing::rounds(10'000); ++round) {
    std::string text = random.value();
    text.replace(random.below(text.size()), random.below(2), random.pick(damage));
    ASSERT_EQ(TextMatcher(fresh).feed(text) == Progress::complete, testing::is_valid(schema, text))
        << text;
  }
}

void expect_agreement(json::Value group, const SchemaOptions& options, std::size_t& count) {
  std::optional<Schema> schema;
  try {
    schema = Schema::parse(json::to_string(group.find("schema").value_or(json::Value())), options);
  } catch (const SchemaError&) {
    return;  // It refers to another document.
  }
  const TextMatcher fresh(*schema);
  for (const json::Value test : group.find("tests").value_or(json::Value()).items()) {
    const std::string text = json::to_string(test.find("data").value_or(json::Value()));
    EXPECT_EQ(TextMatcher(fresh).feed(text) == Progress::complete, testing::is_valid(*schema, text))
        << text.substr(0, 300);
    ++count;
  }
}

TEST(TextMatcher, AgreesWithTheEvaluatorOnTheOfficialSuiteAndRealSchemas) {
  REQUIRE_TEST_DATA();
  namespace fs = std::filesystem;
  std::size_t count = 0;
  const std::pair<const char*, Draft> folders[] = {
      {"json-schema-test-suite/tests/draft4", Draft::draft4},
      {"json-schema-test-suite/tests/draft2019-09", Draft::draft2019_09},
      {"json-schema-test-suite/tests/draft2020-12", Draft::draft2020_12},
      {"real-schemas", Draft::draft2020_12}};
  for (const auto& [folder, draft] : folders) {
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(testing::test_data() / folder)) {
      if (entry.path().extension() != ".json") continue;
      SCOPED_TRACE(entry.path().string());
      const json::Document file = json::Document::parse(testing::read_file(entry.path()));
      if (file.root().is_object()) expect_agreement(file.root(), {.draft = draft}, count);
      for (const json::Value group : file.root().items())
        expect_agreement(group, {.draft = draft}, count);
    }
  }
  EXPECT_GT(count, 7000U);
}

}  // namespace
}  // namespace holdform
