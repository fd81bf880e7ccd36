#include "statistics/paper.hpp"

#include "support/test_data.hpp"

namespace holdform::statistics {
namespace {

std::string label_of(const Schema& schema, std::string_view response) {
  Verdict verdict;
  const PaperLabel label = PaperClassifier().classify(schema, response, {}, verdict);
  EXPECT_EQ(label.valid, verdict.outcome() == Outcome::valid);
  if (label.valid) return "valid";
  return std::string(name(*label.primary)) +
         (label.under_fence ? " " + std::string(name(*label.under_fence)) : "");
}

TEST(Paper, FollowsThePrecedenceOfThePaper) {
  const Schema schema = Schema::parse(R"({"type": "object", "required": ["a"], "properties": {
    "a": {"type": "string", "maxLength": 1}, "n": {"type": "integer"},
    "e": {"type": "array", "items": {"type": "string", "enum": ["x"]}}, "m": {"multipleOf": 2}},
    "x-rules": [{"rule": "self.a != 'p'", "message": "Regex broken"}, {"rule": "self.a < 'p'"}]})");
  const std::pair<std::string_view, std::string_view> examples[] = {
      {R"({"a": "a", "type": 1, "title": 1})", "valid"},
      {" \n```json\n{\"a\": \"a\"}\n```\n", "markdown_wrap"},
      {"```\n{\"a\": \"ab\"}\n```", "markdown_wrap length_bound"},
      {"```json\n{\"a\": \"a\"}\n```\nDone.", "markdown_wrap parse_error"},
      {R"(Here is your answer: {"a": "a"})", "prose_preamble"},
      {R"(Here: {"a": "a"})", "parse_error"},
      {"", "parse_error"},
      {R"({"type": "object", "properties": {}})", "schema_mirroring"},
      {R"({"n": "1", "a": "ab"})", "length_bound"},
      {R"({"a": "ab", "e": ["y", 1]})", "enum_violation"},
      {R"({"a": "z", "n": "1"})", "range_bound"},
      {R"({"n": "1"})", "missing_field"},
      {R"({"a": 1})", "missing_field"},
      {R"({"a": "p"})", "regex_pattern"},
      {R"({"a": "z"})", "cross_field_ref"},
      {R"({"a": "a", "m": 3})", "other_validation_error"}};
  for (const auto& example : examples) {
    EXPECT_EQ(label_of(schema, example.first), example.second) << example.first;
  }
}

TEST(Paper, ReproducesTheStoredLabels) {
  REQUIRE_TEST_DATA();
  const auto folder = testing::test_data() / "paper";
  std::ifstream log(folder / "log.jsonl");
  std::ifstream labels(folder / "labels.jsonl");
  int count = 0;
  for (std::string line, label_line; getline(log, line) && getline(labels, label_line); ++count) {
    const auto record = json::Document::parse(line);
    const auto stored = json::Document::parse(label_line);
    ASSERT_EQ(record.root().find("id")->string(), stored.root().find("id")->string());
    const std::string file = std::string(record.root().find("schema")->string()) + ".json";
    const std::string label = label_of(Schema::parse(testing::read_file(folder / "schemas" / file)),
                                       record.root().find("response")->string());
    // A label with a note was stored before the paper had a category for schema echoes.
    const std::string_view expected = stored.root().find("note") ? "schema_mirroring"
                                      : stored.root().find("valid")->is_true()
                                          ? "valid"
                                          : stored.root().find("primary_category")->string();
    EXPECT_EQ(label.substr(0, label.find(' ')), expected) << label_line;
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace holdform::statistics
