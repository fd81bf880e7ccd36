#include <gtest/gtest.h>

#include "holdform/json.hpp"
#include "regex/pattern.hpp"
#include "support/test_data.hpp"

namespace holdform::regex {
namespace {

using testing::read_file;
using testing::test_data;

void collect_patterns(json::Value value, std::vector<std::string_view>& sources) {
  for (const json::Value item : value.items()) collect_patterns(item, sources);
  for (const json::Member member : value.members()) {
    if (member.name() == "pattern" && member.value.is_string())
      sources.push_back(member.value.string());
    if (member.name() == "patternProperties") {
      for (const json::Member entry : member.value.members()) sources.push_back(entry.name());
    }
    collect_patterns(member.value, sources);
  }
}

TEST(Corpus, EveryPatternOfRealSchemasLoads) {
  REQUIRE_TEST_DATA();
  std::size_t count = 0;
  for (const char* folder : {"real-schemas", "generated-schemas"}) {
    for (const auto& file : std::filesystem::directory_iterator(test_data() / folder)) {
      if (file.path().extension() != ".json") continue;
      const std::string text = read_file(file.path());
      const auto document = json::Document::parse(text);
      std::vector<std::string_view> sources;
      collect_patterns(document.root().find("schema").value_or(document.root()), sources);
      for (const std::string_view source : sources) EXPECT_NO_THROW(Pattern{source}) << source;
      count += sources.size();
    }
  }
  EXPECT_GT(count, 100U);
}

bool matches(const Pattern& pattern, std::string_view subject) {
  Budget budget;
  return pattern.search(subject, budget) == Match::yes;
}

/// The suite's schemas here have one pattern: for a string, or for keys, which are either the only
/// ones allowed or must hold integers.
bool is_valid(json::Value schema, json::Value data) {
  std::vector<std::string_view> sources;
  collect_patterns(schema, sources);
  const Pattern pattern(sources.at(0));
  if (data.is_string()) return matches(pattern, data.string());
  const bool closed = schema.find("additionalProperties").has_value();
  for (const json::Member member : data.members()) {
    if (matches(pattern, member.name()) ? !closed && !member.value.is_number() : closed)
      return false;
  }
  return true;
}

TEST(Corpus, PassesTheOptionalRegexTestsOfTheSuite) {
  REQUIRE_TEST_DATA();
  for (const char* name : {"ecmascript-regex.json", "non-bmp-regex.json"}) {
    const std::string text =
        read_file(test_data() / "json-schema-test-suite/tests/draft2020-12/optional" / name);
    const auto document = json::Document::parse(text);
    for (const json::Value group : document.root().items()) {
      const json::Value schema = group.find("schema").value();
      for (const json::Value test : group.find("tests").value().items()) {
        EXPECT_EQ(is_valid(schema, test.find("data").value()), test.find("valid").value().is_true())
            << json::to_string(test);
      }
    }
  }
}

}  // namespace
}  // namespace holdform::regex
