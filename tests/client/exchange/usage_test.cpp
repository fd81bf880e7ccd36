#include <gtest/gtest.h>

#include "stand_in.hpp"

namespace holdform::exchange::stand_in {
namespace {

using provider::Usage;

/// A reply of Chat Completions with that text and usage.
Served costing(const std::string& text, const std::string& usage) {
  return {R"({"id":"reply-1","model":"m-2026","choices":[{"finish_reason":"stop","message":{)"
          R"("content":)" +
          json::quoted(text) + "}}]," + usage + "}"};
}

constexpr const char* detailed_usage = R"("usage":{"prompt_tokens":100,"completion_tokens":20,
  "prompt_tokens_details":{"cached_tokens":60,"cache_write_tokens":30},
  "completion_tokens_details":{"reasoning_tokens":15}})";

TEST(Usage, MeansTheSameInEveryFormat) {
  const struct {
    const char* model;
    std::string body;
    Usage usage;
  } cases[] = {
      {"openai/m", costing(good, detailed_usage).body, {100, 20, 60, 30, 15}},
      {"openai/m",
       costing(good, R"("usage":{"prompt_tokens":9,"prompt_cache_hit_tokens":8})").body,
       {9, 0, 8}},
      {"openai/m", costing(good, R"("x_groq":{"usage":{"prompt_tokens":9}})").body, {9}},
      {"openai/m",
       costing(good, R"("usage":{"prompt_tokens":9,"completion_tokens":2,"total_tokens":41})").body,
       {9, 32, 0, 0, 30}},
      {"openai/m", costing(good, R"("usage":{"total_tokens":41})").body, {}},
      {"openai-responses/m",
       R"({"status":"completed","output":[{"type":"message","content":"{\"age\":30}"}],"usage":{
         "input_tokens":100,"input_tokens_details":{"cached_tokens":60,"cache_write_tokens":30},
         "output_tokens":20,"output_tokens_details":{"reasoning_tokens":15},"total_tokens":120}})",
       {100, 20, 60, 30, 15}},
      {"anthropic/m",
       R"({"stop_reason":"end_turn","content":[{"type":"text","text":"{\"age\":30}"}],"usage":{
         "input_tokens":10,"cache_read_input_tokens":60,"cache_creation_input_tokens":30,
         "output_tokens":20,"output_tokens_details":{"thinking_tokens":15}}})",
       {100, 20, 60, 30, 15}},
      {"gemini/m",
       R"({"candidates":[{"finishReason":"STOP","content":{"parts":[{"text":"{\"age\":30}"}]}}],
         "usageMetadata":{"promptTokenCount":90,"toolUsePromptTokenCount":10,
         "cachedContentTokenCount":60,"candidatesTokenCount":5,"thoughtsTokenCount":15}})",
       {100, 20, 60, 0, 15}},
      {"ollama/m",
       R"({"done":true,"done_reason":"stop","message":{"content":"{\"age\":30}"},
         "prompt_eval_count":100,"prompt_eval_cached_count":60,"eval_count":20})",
       {100, 20, 60}},
  };
  for (const auto& each : cases) {
    EXPECT_EQ(Rig({.model = each.model}).play({{each.body}}).exchange.result().usage, each.usage)
        << each.body;
  }
}

TEST(Usage, AddsUpOverAttemptsAndOverAResumedRun) {
  constexpr const char* twice = R"("usage":{"input_tokens":200,"output_tokens":40,)"
                                R"("cached_tokens":120,"cache_write_tokens":60,)"
                                R"("reasoning_tokens":30})";
  Rig rig({.model = "openai/m"});
  const Played played = rig.play({costing(bad, detailed_usage), costing(good, detailed_usage)});
  EXPECT_TRUE(holds(played.result, twice)) << played.result;

  Prompt prompt = question();
  prompt.earlier_lines = {played.journal[0]};
  Exchange resumed(rig.run, prompt, 2);
  ASSERT_TRUE(std::holds_alternative<Send>(resumed.start({})));
  deliver(resumed, costing(good, detailed_usage), {});
  EXPECT_TRUE(holds(result_json(resumed.result()), twice));
}

TEST(RequestId, ComesFromAHeaderOrElseFromTheReply) {
  Served second = costing(good, detailed_usage);
  second.headers = {{"X-Request-Id", "of-the-proxy"}, {"Request-Id", "req_2"}};
  Rig rig({.model = "openai/m"});
  const Played played = rig.play({costing(bad, detailed_usage), second});
  EXPECT_TRUE(holds(played.journal[0], R"("served_model":"m-2026","request_id":"reply-1")"));
  EXPECT_TRUE(holds(played.journal[1], R"("request_id":"req_2")"));
  EXPECT_TRUE(holds(played.result, R"("served_model":"m-2026","request_id":"req_2")"));
}

TEST(RequestId, IsOnAnErrorUnlessItIsNoText) {
  Served refused = failure(400, "no");
  refused.headers = {{"x-amzn-RequestId", "abc"}};
  Rig rig({.model = "openai/m"});
  EXPECT_TRUE(holds(rig.play({refused}).result, R"("request_id":"abc")"));
  refused.headers[0].value = "a\xff\x1b";
  EXPECT_FALSE(holds(rig.play({refused}).result, "request_id"));
}

TEST(RequestId, LeavesALabelOfThatNameInPlace) {
  Rig rig({.model = "openai/m"});
  Prompt prompt = question();
  prompt.labels = R"({"request_id":"mine"})";
  Exchange exchange(rig.run, prompt, 1);
  ASSERT_TRUE(std::holds_alternative<Send>(exchange.start({})));
  deliver(exchange, costing(good, detailed_usage), {});
  const std::string line = journal_line(exchange.take_attempts().at(0));
  EXPECT_TRUE(holds(line, R"("request_id":"mine")"));
  EXPECT_TRUE(holds(line, R"("provider_request_id":"reply-1")"));
}

}  // namespace
}  // namespace holdform::exchange::stand_in
