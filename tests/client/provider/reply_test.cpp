#include "provider/reply.hpp"

#include <gtest/gtest.h>

#include <map>

#include "support/test_data.hpp"
#include "support/wire_formats.hpp"

namespace holdform::provider {
namespace {

Reply decoded(std::string_view text) {
  const auto document = json::Document::parse(text);
  const Cursor body(document.root(), text);
  const auto format = recognise(body);
  EXPECT_NE(format, nullptr) << text;
  return format ? decode(*format, body) : Reply();
}

TEST(Reply, EveryRecordingIsRecognisedAndEndsAsItsProviderSaid) {
  REQUIRE_TEST_DATA();
  const std::map<std::string, const WireFormat*, std::less<>> formats = {
      {"openai-responses", &openai_responses_format},
      {"anthropic-messages", &anthropic_format},
      {"gemini", &gemini_format},
      {"gemini-vertex", &gemini_format}};
  const std::map<int, Finish> unfinished = {
      {5, Finish::length},  {6, Finish::refusal}, {8, Finish::length},   {13, Finish::refusal},
      {23, Finish::length}, {32, Finish::length}, {33, Finish::refusal}, {34, Finish::refusal}};
  int replies = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(testing::test_data() / "providers/wire")) {
    SCOPED_TRACE(file.path());
    const std::string text = testing::read_file(file);
    const auto document = json::Document::parse(text);
    const Cursor recording(document.root(), text);
    const Cursor body = recording["response"];
    if (!body || recording["api"].text().ends_with("batch")) continue;
    const bool failed = recording["status"].text() != "200";
    EXPECT_EQ(is_error(body), failed);
    if (failed) continue;

    const auto named = formats.find(recording["api"].text());
    const WireFormat* format = named == formats.end() ? &openai_chat_format : named->second;
    ASSERT_EQ(recognise(body), format);
    const Reply reply = decode(*format, body);
    ASSERT_EQ(reply.answers.size(), 1U);
    const Answer& answer = reply.answers[0];
    const auto other = unfinished.find(std::stoi(file.path().filename()));
    EXPECT_EQ(answer.finish, other == unfinished.end() ? Finish::stop : other->second);
    EXPECT_FALSE(reply.model.empty());
    if (answer.finish == Finish::stop) {
      EXPECT_FALSE(answer.text.empty() && answer.tool_calls.empty());
      EXPECT_GT(reply.usage.input_tokens * reply.usage.output_tokens, 0U);
    }
    ++replies;
  }
  EXPECT_EQ(replies, 30);
}

TEST(Reply, AnthropicKeepsEveryCallAsWrittenAndCountsCachedInput) {
  const Reply reply = decoded(R"({"role": "assistant", "stop_reason": "pause_turn", "content": [
      {"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "So:"},
      {"type": "tool_use", "id": "a", "name": "f", "input": {"x":  1.50}},
      {"type": "tool_use", "id": "b", "name": "g", "input": {}}],
      "usage": {"input_tokens": 1, "cache_creation_input_tokens": 2,
                "cache_read_input_tokens": 4, "output_tokens": 8}})");
  const Answer& answer = reply.answers.at(0);
  EXPECT_EQ(answer.text, "So:");
  EXPECT_EQ(answer.tool_calls.at(0).arguments, R"({"x":  1.50})");
  EXPECT_EQ(answer.tool_calls.at(1).id + answer.tool_calls.at(1).name, "bg");
  EXPECT_EQ(answer.mishap, Mishap::resumable);
  EXPECT_EQ(reply.usage.input_tokens, 7U);
}

TEST(Reply, GeminiLeavesThoughtsOutOfTheTextButNotOutOfTheCount) {
  const Reply reply = decoded(R"({"candidates": [{"finish_reason": "MALFORMED_RESPONSE",
      "content": {"parts": [{"text": "hm", "thought": true}, {"text": "["}, {"text": "]"}]}}],
      "usage_metadata": {"candidates_token_count": 2, "thoughts_token_count": 3}})");
  EXPECT_EQ(reply.answers.at(0).text, "[]");
  EXPECT_EQ(reply.answers.at(0).mishap, Mishap::bad_generation);
  EXPECT_EQ(reply.usage.output_tokens, 5U);
}

TEST(Reply, ResponsesLeavesCommentaryOutAndTakesANewReasonAsACut) {
  const Reply reply = decoded(R"({"object": "response", "status": "incomplete",
      "incomplete_details": {"reason": "steered"}, "output": [
      {"type": "message", "phase": "commentary", "content": [{"type": "output_text", "text": "a"}]},
      {"type": "message", "content": [{"type": "output_text", "text": "b"}]}]})");
  EXPECT_EQ(reply.answers.at(0).text, "b");
  EXPECT_EQ(reply.answers.at(0).finish, Finish::length);
  EXPECT_EQ(reply.answers.at(0).finish_reason, "steered");
}

TEST(Reply, DataWithTheSameKeysIsNoReply) {
  for (const std::string_view text :
       {R"({"choices": ["a", "b"], "model": "T"})", R"({"choices": [{"message": "Go"}]})",
        R"({"candidates": [{"name": "Ann", "content": {"parts": []}}]})",
        R"({"type": "message", "content": [{"type": "text", "text": "hi"}]})",
        R"({"output": [], "status": "completed"})", R"({"error": {"message": "no", "code": 1}})"}) {
    const auto document = json::Document::parse(text);
    EXPECT_EQ(recognise({document.root(), text}), nullptr) << text;
    EXPECT_FALSE(is_error({document.root(), text})) << text;
  }
}

}  // namespace
}  // namespace holdform::provider
