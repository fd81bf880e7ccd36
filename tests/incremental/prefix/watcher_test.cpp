#include <gtest/gtest.h>

#include <chrono>
#include <string>
#include <vector>

#include "diagnose/arbiter.hpp"
#include "incremental/prefix/watching.hpp"

namespace holdform::prefix {
namespace {

const Schema& form() {
  static const Schema schema = Schema::parse(R"({"type": "object", "title": "Form",
    "required": ["n"], "additionalProperties": false, "properties": {
      "n": {"type": "number", "maximum": 20}, "s": {"type": "string", "maxLength": 3},
      "e": {"enum": ["red", "green"]}, "b": {"type": "boolean"}, "free": {},
      "tex": {"enum": ["\\frac", "\\d\\tan", "a\nb", "\\d\\\\ x", "it's", "😀"]},
      "list": {"type": "array", "maxItems": 2, "items": {"type": "integer"}},
      "rows": {"type": "array", "items": {"properties": {"s": {"maxLength": 1}}}}}})");
  return schema;
}

TEST(Watcher, NeverGivesUpOnWhatRecoveryRepairs) {
  for (
      const std::string_view text : {
          "Here it is:\n```json\n{\"n\": 1}\n```\nDone.",
          "```{json}\n{\"n\": 1}\n```",
          "See [1], [2, 3] and {x}; the set {1, 2} and f({\"k\": 1}) [link](url).\n{\"n\": 1}",
          "[1] says so. [Note] Split on \"{\" first: {\"n\": 1}",
          "The list is: [\"a\", \"b\"]\n```python\n{'k': 1}\n```\n<answer>{\"n\": 1}</answer>",
          R"([None of it] or [1.5 million]: "{"n": 1}")",
          "\"Well\", 3 is true: {\"n\": 1}",
          "<think>{\"n\": \"no\"} \"</think>\" {\"n\": []}</think>{\"n\": 1}",
          "[THINK]{\"n\": []}[/THINK]`{\"n\": 1}`",
          "// as in {\"n\": []}\n{\"n\": 1}",
          "\xEF\xBB\xBF{\"n\": 1}",
          "{\"n\": 1, \"list\": [1, 2,], /* why */ } // done",
          "{'n': 1, “s”: ‘é한’, b: True, free: None}",
          "{\"n\": 1\n\"s\": \"a\nb\", \"rows\": [{}\n{}]}",
          R"({"n": 1, "list": [1], "n": 1.0, "list": [ 1, ]})",
          R"({"n": 1, "tex": "\frac"})",
          R"({"n": 1, "tex": "\d\tan"})",
          R"({"n": 1, "tex": "a\nb"})",
          R"({"n": 1, "tex": "\d\\ x"})",
          R"({"n": 1, "tex": "it\'s"})",
          R"({"n": 1, "tex": "\ud83d\ude00"})",
          R"({"n": " 12 ", "b": "true", "list": "[1, \"2\"]"})",
          R"({"n": "\"100e-1\""})",
          R"("{\"n\": 1}")",
          R"({"title": "Form", "type": "object", "properties": {"n": {"type": "number"}}} {"n": 1})",
      }) {
    ASSERT_TRUE(diagnose(form(), text).value()) << text;
    EXPECT_EQ(bytes_to_fault(form(), text), std::nullopt) << text;
  }
}

TEST(Watcher, GivesUpAtTheByteThatDecides) {
  using enum Category;
  const struct {
    std::string_view text;
    Category category;
    std::string_view path;
  } cases[] = {
      {R"({"e": "b)", enum_violation, "/e"},
      {R"({"x)", extra_field, "/x"},
      {R"({"n": 1, "nx)", extra_field, "/nx"},
      {R"({"n": "a)", type_mismatch, "/n"},
      {R"({"n": "12 a)", type_mismatch, "/n"},
      {R"({"n": "21")", range_bound, "/n"},
      {R"({"n": t)", type_mismatch, "/n"},
      {R"({"n": 21,)", range_bound, "/n"},
      {R"({"s": "1234)", length_bound, "/s"},
      {R"({"list": [1, 2, 3)", item_count, "/list"},
      {R"({"rows": [{}, {"s": "ab)", length_bound, "/rows/1/s"},
      {R"({"s": ""})", missing_field, ""},
      {R"({})", missing_field, ""},
      {R"([")", type_mismatch, ""},
      {R"({"n": 1, "n": 2,)", duplicate_key, "/n"},
      {"Here [1] it is: {\"x", extra_field, "/x"},
      {"I would say {\"e\": \"b", enum_violation, "/e"},
      {"<think>{}</think>\n```json\n{ // note\n e: 'b", enum_violation, "/e"},
      {"{\"b\": True,\n“s”: “a\nb\\d", length_bound, "/s"},
      {R"({"n": 1 +)", parse_error, ""},
      {R"({"n": 1,2)", parse_error, ""},
      {R"({"n": 01)", parse_error, ""},
      {R"({"free": Na)", parse_error, ""},
      {R"({"free": "a "b)", parse_error, ""},
      {R"({"list": [1, ..)", parse_error, ""},
      {"{\"list\": [1, // and 40 more\n", parse_error, ""},
      {"{\"free\": \"\xFF", parse_error, ""},
      {R"({"n": 1}})", parse_error, ""},
      {"Sure! {\"x", extra_field, "/x"},
      {"```json\n1", type_mismatch, ""},
      {"null\n", type_mismatch, ""},
  };
  for (const auto& each : cases) {
    EXPECT_EQ(bytes_to_fault(form(), each.text), each.text.size()) << each.text;
    Watcher watcher(form(), {}, Scope::first_value);
    watcher.feed(each.text);
    const diagnosis::EarlyFault early_fault =
        watcher.early_fault().value_or(diagnosis::EarlyFault{Category::refusal});
    const Verdict verdict = diagnosis::diagnose(form(), each.text, {.early_fault = early_fault});
    EXPECT_EQ(verdict.outcome(), Outcome::invalid) << each.text;
    EXPECT_EQ(verdict.cause(), each.category) << each.text << ": " << early_fault.message;
    EXPECT_EQ(verdict.findings().back().path(), each.path) << each.text;
  }
}

TEST(Watcher, JudgesAScalarOnlyWhereItCannotBeProse) {
  const Schema word = Schema::parse(R"({"type": "string", "maxLength": 2})");
  EXPECT_EQ(bytes_to_fault(word, "\"abcdef"), 4U);
  const Schema digit = Schema::parse(R"({"type": "integer", "maximum": 9})");
  EXPECT_EQ(bytes_to_fault(digit, "12\n"), 3U);
  EXPECT_EQ(bytes_to_fault(digit, "\"abc\""), 5U);
  EXPECT_EQ(bytes_to_fault(digit, "So 12 minus 7 is:\n5"), std::nullopt);
  EXPECT_EQ(bytes_to_fault(digit, "12 minus 7 is:\n5", {}, Scope::response), std::nullopt);
}

TEST(Watcher, JudgesAListOfNumbersUnlessItMayBeACitation) {
  const Schema words = Schema::parse(R"({"type": "array", "items": {"type": "string"}})");
  EXPECT_EQ(bytes_to_fault(words, "[123"), 2U);
  EXPECT_EQ(bytes_to_fault(words, "Here:\n[1, 2"), 9U);
  EXPECT_EQ(bytes_to_fault(words, "As [1, 2] say:\n[1] too:\n[\"a\"]"), std::nullopt);
}

TEST(Watcher, AllowsWhatEachOptionAllows) {
  const struct {
    std::string_view text;
    diagnosis::Options lenient, stern;
  } cases[] = {
      {R"({"n": 1, "e": "RED"})", {.accept = {.enum_case = true}}},
      {R"({"s": null, "n": 1})", {.accept = {.null_as_absent = true}}},
      {R"({"x": {"y": [1]}, "n": 1})", {.accept = {.extra_fields = true}}},
      {R"({"n": 1,})", {}, {.strict = true}},
      {R"({"n": "1"})", {}, {.strict = true}},
      {R"({"n": 1} ok)", {}, {.strict = true}},
      {"```\n{\"n\": 1}", {}, {.strict = true}},
      {R"({"n": 1, "n": 2})", {.strict = true}},
      {R"({"n": 1, "s": "\beta"})", {.strict = true}},
  };
  for (const auto& each : cases) {
    EXPECT_EQ(bytes_to_fault(form(), each.text, each.lenient).has_value(),
              !diagnose(form(), each.text, each.lenient).value())
        << each.text;
    EXPECT_TRUE(bytes_to_fault(form(), each.text, each.stern)) << each.text;
  }
  EXPECT_TRUE(bytes_to_fault(form(), R"({"x": null, "e": "B)", {.accept = {true, true, true}}));
}

TEST(Watcher, LeavesAResponseRoomForAWrapperOrADraft) {
  const std::string draft = "{\"n\": \"one\"}. No.</think>{\"n\": 1}";
  for (const std::string& text : std::vector<std::string>{
           R"({"result": {"n": 1},})",
           R"({"result": "{\"n\": 1}"})",
           R"([{"n": 1}])",
           "Let me try " + draft,
           std::string(300, 'm') + ", so:\n```json\n" + draft,
           "{}\n{\"n\": 1}",
       }) {
    ASSERT_TRUE(diagnose(form(), text).value()) << text;
    EXPECT_TRUE(bytes_to_fault(form(), text)) << text;
    EXPECT_EQ(bytes_to_fault(form(), text, {}, Scope::response), std::nullopt) << text;
  }
}

TEST(Watcher, GivesUpOnAResponseOnceNoWrapperTemplateOrDraftCanExplainIt) {
  for (const std::string_view text : {
           R"({"x": 1)",
           R"({"title": "Z)",
           R"({"s": "long)",
           R"({"x": {"e": "z)",
           R"({"x": {"n": 1}, ")",
           R"({"error": {"n": 1)",
           R"({"n": {"n": 1)",
           R"([{"n": 1}, {)",
           R"(["z)",
           "{}\n{\"n\": [1",
           "```json\n{\"n\": [1",
           "Here is the JSON: {\"x\": [1",
           "Here it is.\n```js\n{\"n\": [1",
           "<think>Hm.</think>So {\"n\": 1, \"xyz\"",
       }) {
    EXPECT_EQ(bytes_to_fault(form(), text, {}, Scope::response), text.size()) << text;
  }
}

TEST(Watcher, JudgesOnlySyntaxForAnArbiterWithoutAnEnvelope) {
  struct Lenient : diagnosis::Arbiter {
    void begin() override {}
    std::span<const diagnosis::Objection> review(json::Value /*value*/,
                                                 std::string_view /*json*/) override {
      return {};
    }
  } arbiter;
  EXPECT_EQ(bytes_to_fault(form(), R"({"n": "one"})", {.arbiter = &arbiter}), std::nullopt);
  EXPECT_TRUE(bytes_to_fault(form(), R"({"n": one)", {.arbiter = &arbiter}));
}

TEST(Watcher, ShowsOnlyWhatIsSettled) {
  const struct {
    std::string_view text, partial;
  } cases[] = {
      {"See [1] and", ""},
      {R"({"n": 12)", "{}"},
      {R"({"n": 12, "b": tr)", R"({"n":12})"},
      {R"({"n": 12, "li)", R"({"n":12})"},
      {"```json\n{n: 1, 'free': ['a', {'k': 'caf\xC3", R"({"n":1,"free":["a",{"k":"caf"}]})"},
      {R"({"free": "a\u00e)", R"({"free":"a"})"},
      {R"({"free": "a\d)", R"({"free":"a\\d"})"}};
  for (const auto& each : cases) {
    Watcher watcher(form(), {}, Scope::response);
    watcher.feed(each.text);
    EXPECT_EQ(watcher.partial_value(), each.partial) << each.text;
  }
}

TEST(Watcher, TakesLinearTimeWhenLongRunsComeByteByByte) {
  const auto run = [](std::string_view piece) {
    std::string text;
    while (text.size() < 150'000) text += piece;
    return text;
  };
  const auto began = std::chrono::steady_clock::now();
  for (const std::string& text :
       {run(" "), run("`"), run("<"), run("{a} "), run("['"), "<think>" + run("</thin"),
        "/*" + run("*"), "{\"free\": //" + run("a"), "{\"free\": “\"" + run(" "),
        "{\"free\": \"" + run("\\n"), "{\"n\": \"0." + run("1"), "{\"n\": 1" + run(", \"n\": 1"),
        "{\"free\": {\"" + run("k") + "\": 1, \"" + run("k"), "{\"n\": 1}" + run("\n")}) {
    std::ignore = bytes_to_fault(form(), text, {}, Scope::response);
  }
  // Any of them would take minutes in quadratic time.
  EXPECT_LT(std::chrono::steady_clock::now() - began, std::chrono::seconds(30));
}

}  // namespace
}  // namespace holdform::prefix
