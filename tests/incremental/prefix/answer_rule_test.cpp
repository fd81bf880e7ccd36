// The watcher against `diagnose`, on responses that wrap their value in the ways that models do.
#include <gtest/gtest.h>

#include <array>
#include <string>

#include "incremental/prefix/watching.hpp"
#include "support/random_json.hpp"

namespace holdform::prefix {
namespace {

const Schema& report() {
  static const Schema schema = Schema::parse(R"({"type": "object", "title": "ErrorReport",
    "required": ["code"], "additionalProperties": false,
    "properties": {"code": {"type": "integer"}, "name": {"enum": ["disk", "net"]}}})");
  return schema;
}

TEST(WatcherAnswerRule, NoStreamThatWouldGiveAValueIsCancelled) {
  constexpr auto openings = std::to_array<const char*>(
      {"",
       "",
       "Here:\n",
       "Forse ",
       "Example: ",
       "```json\n",
       "```python\nx = ",
       "<tool_call>\n",
       "[TOOL_CALLS]",
       "[TOOL_CALLS]f[ARGS]",
       "<|python_tag|>",
       "<｜tool▁sep｜>",
       "functools",
       "- ",
       "结果：",
       "<|tool_call>call:f",
       "analysisTry {\"code\": []}.assistantfinal",
       "analysis é {\"x\": 1}\n",
       "<|channel|>analysis<|message|>{\"code\": []}<|end|><|channel|>commentary<|message|>",
       "<|channel|>analysis to=functions.f<|message|>",
       "Format: {\"code\": \"int\"}\n",
       "{\"code\": <the code>, \"name\": \"...\"}\n",
       "```json\n{code: integer | null}\n```\n"});
  constexpr auto envelopes = std::to_array<const char*>(
      {"@", "@", "[@]", R"({"ErrorReport": @})", R"({"2031": @})",
       R"({"name": "f", "arguments": @})", R"({"parameters": @, "name": "f"})",
       R"([{"id": 1, "tool_name": "f", "parameters": @}])",
       R"({"tool_calls": [{"type": "function", "function": {"name": "f", "arguments": @}}]})",
       R"({"function": "f", "args": @})", R"({"name": "a b", "arguments": @})"});
  constexpr auto values = std::to_array<const char*>(
      {R"({"code": 1})", R"({'name': 'net', code: "2"})", R"("{\"code\": 3}")", R"({"code": "x"})",
       R"({"name": "f", "code": 1})", R"({name:<|"|>net<|"|>,code:<escape>4<escape>})",
       R"({name:<escape>n"<et<escape>})", R"(｛"code"：5｝)"});
  constexpr auto endings = std::to_array<const char*>(
      {"", "", "\n```", "</tool_call>", " ma no.", "\nWait, no.", "\n{\"code\": int}"});

  testing::RandomJson random(14);
  std::size_t answers = 0, stopped = 0;
  for (int round = 0; round < 4000; ++round) {
    std::string text = random.pick(envelopes);
    text.replace(text.find('@'), 1, random.pick(values));
    text = random.pick(openings) + text + random.pick(endings);
    const bool is_stopped = bytes_to_fault(report(), text, {}, Scope::response).has_value();
    const bool has_value = diagnose(report(), text).value().has_value();
    ASSERT_FALSE(is_stopped && has_value) << text;
    answers += has_value ? 1 : 0;
    stopped += is_stopped ? 1 : 0;
  }
  EXPECT_GT(answers, 500U);
  EXPECT_GT(stopped, 300U);
}

TEST(WatcherAnswerRule, APrefixWaitsForACallOnlyInItsMarkup) {
  const std::string call = R"({"name": "f", "arguments": {"code": 1}})";
  EXPECT_EQ(bytes_to_fault(report(), "<tool_call>\n" + call), std::nullopt);
  EXPECT_EQ(bytes_to_fault(report(), "[TOOL_CALLS][" + call + "]"), std::nullopt);
  EXPECT_EQ(bytes_to_fault(report(), call), 11U);
  EXPECT_TRUE(bytes_to_fault(report(), R"(<tool_call>{"code": [)"));
  EXPECT_EQ(bytes_to_fault(report(), R"(analysisTry {"code": []}.assistantfinal{"code": 1)"),
            std::nullopt);
}

TEST(WatcherAnswerRule, FollowsGemmasStrings) {
  const std::string call = R"(<|tool_call>call:f{code:1,name:<|"|>)";
  EXPECT_EQ(bytes_to_fault(report(), call + R"(net<|"|>}<tool_call|>)"), std::nullopt);
  EXPECT_TRUE(bytes_to_fault(report(), call + R"(ne<|"|>}<tool_call|>)"));
}

TEST(WatcherAnswerRule, ShowsNoCommandThatAProvidersParserWouldTakeBack) {
  const auto shown = [](bool tool_call) {
    diagnosis::Options options;
    options.tool_call = tool_call;
    Watcher watcher(Schema::parse(R"({"type": "object"})"), options, Scope::response);
    watcher.feed(R"({"a": "\frac{1}{2}", )");
    return watcher.partial_value();
  };
  EXPECT_EQ(shown(false), R"({"a":"\\frac{1}{2}"})");
  EXPECT_EQ(shown(true), "");
}

}  // namespace
}  // namespace holdform::prefix
