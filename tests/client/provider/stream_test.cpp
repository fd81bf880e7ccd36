#include "provider/stream.hpp"

#include <gtest/gtest.h>

#include <random>

#include "json/writer.hpp"
#include "provider/failure.hpp"
#include "support/wire_formats.hpp"

namespace holdform::provider {
namespace {

std::string as_events(std::initializer_list<std::string_view> events) {
  std::string bytes;
  for (const std::string_view event : events) {
    bytes += "data: ";
    for (const char c : event) bytes += c == '\n' ? ' ' : c;
    bytes += "\n\n";
  }
  return bytes;
}

struct Watched : Streamed {
  std::string text;
  std::string arguments;
};

Watched byte_by_byte(const WireFormat& format, std::string_view bytes) {
  StreamDecoder decoder(format);
  for (const char& byte : bytes) decoder.feed({&byte, 1});
  return {decoder.finish(), std::string(decoder.text()), std::string(decoder.arguments())};
}

void expect_part(const Streamed& streamed, std::string_view pointer, std::string_view expected) {
  ASSERT_EQ(streamed.ending, Ending::complete);
  const auto body = json::Document::parse(streamed.body);
  EXPECT_TRUE(body.root().at(pointer) == json::Document::parse(expected).root()) << streamed.body;
}

Answer answer_of(const WireFormat& format, const Streamed& streamed) {
  const auto document = json::Document::parse(streamed.body);
  return decode(format, {document.root(), streamed.body}).answers.at(0);
}

constexpr std::string_view chat_hello = R"({"choices": [{"delta": {"content": "hello"}}]})";
constexpr std::string_view chat_stop = R"({"choices": [{"finish_reason": "stop"}]})";
constexpr std::string_view tool_start = R"({"type": "content_block_start", "index": 0,
    "content_block": {"type": "tool_use", "id": "t", "name": "f", "input": {}}})";
constexpr std::string_view message_stop = R"({"type": "message_stop"})";

TEST(Stream, ChatKeepsCallsApartAndReasoningOutOfTheText) {
  const Watched watched = byte_by_byte(
      openai_chat_format,
      as_events(
          {R"({"choices": [{"delta": {"role": "assistant", "reasoning_content": "h"}}]})",
           R"({"choices": [{"delta": {"role": "assistant", "reasoning_content": "m", "content": "é",
          "tool_calls": [{"index": 0, "id": "a", "function": {"name": "f", "arguments": "{\"x\": "}},
          {"index": 1, "id": "b", "function": {"name": "g"}, "extra_content": {"s": 1}}]}}]})",
           R"({"choices": [{"delta": {"content": null, "tool_calls": [
          {"index": 0, "id": "", "function": {"name": "", "arguments": "1.50}"}},
          {"index": 0, "id": "c", "function": {"name": "f", "arguments": "{}"}}]}}]})",
           chat_stop, "[DONE]", "whatever follows"}));
  expect_part(watched, "/choices/0/message", R"({"role": "assistant", "content": "é",
      "reasoning_content": "hm", "tool_calls": [
      {"id": "a", "type": "function", "function": {"name": "f", "arguments": "{\"x\": 1.50}"}},
      {"id": "b", "type": "function", "function": {"name": "g", "arguments": ""},
       "extra_content": {"s": 1}},
      {"id": "c", "type": "function", "function": {"name": "f", "arguments": "{}"}}]})");
  EXPECT_EQ(watched.text, "é");
  EXPECT_EQ(watched.arguments, R"({"x": 1.50})");
}

TEST(Stream, ASurrogatePairSplitBetweenEventsIsOneCharacter) {
  const Watched watched =
      byte_by_byte(openai_chat_format,
                   as_events({R"({"choices": [{"delta": {"content": "\ud83d"}}]})",
                              R"({"choices": [{"delta": {"content": "\ude00"}}]})", chat_stop}));
  EXPECT_EQ(answer_of(openai_chat_format, watched).text, "😀");
}

TEST(Stream, AnthropicKeepsThinkingSignaturesAndEarlierUsage) {
  const Watched watched = byte_by_byte(
      anthropic_format,
      as_events(
          {R"({"type": "message_start", "message": {"usage": {"input_tokens": 5, "output_tokens": 1}}})",
           R"({"type": "content_block_start", "index": 0,
          "content_block": {"type": "thinking", "thinking": "", "signature": ""}})",
           R"({"type": "content_block_delta", "index": 0, "delta": {"thinking": "hm"}})",
           R"({"type": "content_block_delta", "index": 0, "delta": {"signature": "s"}})",
           R"({"type": "content_block_start", "index": 1,
          "content_block": {"type": "redacted_thinking", "data": "d"}})",
           R"({"type": "content_block_start", "index": 2, "content_block": {"type": "text", "text": "a"}})",
           R"({"type": "content_block_delta", "index": 2, "delta": {"type": "text_delta", "text": "b"}})",
           R"({"type": "an_event_of_the_future"})",
           R"({"type": "message_delta", "delta": {"stop_reason": "end_turn"},
          "usage": {"input_tokens": null, "output_tokens": 9}})",
           message_stop}));
  expect_part(watched, "", R"({"content": [{"type": "thinking", "thinking": "hm", "signature": "s"},
      {"type": "redacted_thinking", "data": "d"}, {"type": "text", "text": "ab"}],
      "stop_reason": "end_turn", "usage": {"input_tokens": 5, "output_tokens": 9}})");
  EXPECT_EQ(watched.text, "ab");
}

TEST(Stream, AnAnthropicToolInputStaysAsWrittenWhereverItIsCutOff) {
  const std::string input = R"({"a":  1.50, "a": "x\ny"})";
  for (std::size_t length = 0; length <= input.size(); ++length) {
    const std::string sent = input.substr(0, length);
    const std::string delta =
        R"({"type": "content_block_delta", "delta": {"partial_json": )" + json::quoted(sent) + "}}";
    const Watched watched =
        byte_by_byte(anthropic_format, as_events({tool_start, delta, message_stop}));
    EXPECT_EQ(answer_of(anthropic_format, watched).tool_calls.at(0).arguments,
              length == 0 ? "{}" : sent);
    EXPECT_EQ(watched.arguments, sent);
  }
}

TEST(Stream, GeminiJoinsTextButLeavesEachSignatureOnItsPart) {
  const Watched watched = byte_by_byte(
      gemini_format,
      as_events(
          {R"({"candidates": [{"content": {"parts": [{"text": "hm", "thought": true}, {"text": "a"}]}}]})",
           R"({"candidates": [{"content": {"parts": [{"text": "b"}, {"text": "", "thoughtSignature": "s"},
          {"functionCall": {"name": "f", "args": {"x":  1.50}}, "thoughtSignature": "t"}]}}]})",
           R"({"candidates": [{"content": {"parts": [{"text": ""}]}, "finishReason": "STOP"}]})"}));
  expect_part(watched, "/candidates/0/content", R"({"role": "model", "parts": [
      {"text": "hm", "thought": true}, {"text": "ab"}, {"text": "", "thoughtSignature": "s"},
      {"functionCall": {"name": "f", "args": {"x": 1.5}}, "thoughtSignature": "t"}]})");
  EXPECT_EQ(watched.text, "ab");
  EXPECT_EQ(answer_of(gemini_format, watched).tool_calls.at(0).arguments, R"({"x":  1.50})");
}

TEST(Stream, ABlockedGeminiPromptIsARefusalAndNoFault) {
  const Watched watched =
      byte_by_byte(gemini_format, as_events({R"({"promptFeedback": {"blockReason": "SAFETY"}})"}));
  EXPECT_EQ(answer_of(gemini_format, watched).finish, Finish::refusal);
}

TEST(Stream, ResponsesHidesCommentaryAndKeepsItemsThatTheLastEventLeavesOut) {
  const Watched watched = byte_by_byte(
      openai_responses_format,
      as_events(
          {R"({"type": "response.output_item.added", "output_index": 1, "item": {"phase": "commentary"}})",
           R"({"type": "response.output_item.done", "output_index": 0, "item": {"encrypted_content": "e"}})",
           R"({"type": "response.output_text.delta", "output_index": 1, "delta": "Let me see"})",
           R"({"type": "response.output_text.delta", "output_index": 2, "delta": "{}"})",
           R"({"type": "response.completed", "response": {"error": null, "output": []}})"}));
  expect_part(watched, "/output", R"([{"encrypted_content": "e"}])");
  EXPECT_EQ(watched.text, "{}");
}

TEST(Stream, EveryFramingOfEventsReadsAlike) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    std::string bytes = "\xEF\xBB\xBF";
    for (const auto* line : {R"(data:{"choices":)", ": comment", "id: 1", "retry: 5",
                             R"(data: [{"delta": {"content": "a"}}]})", "", "", "event: ping",
                             "data: alive", "", "data:", ""}) {
      bytes.append(line) += end;
    }
    expect_part(byte_by_byte(openai_chat_format, bytes + "data: [DONE]"),
                "/choices/0/message/content", R"("a")");
  }
}

TEST(Stream, AServerThatDoesNotStreamIsUnderstood) {
  expect_part(byte_by_byte(openai_chat_format, "{\n\n \"choices\": [1]\n}"), "/choices", "[1]");
}

TEST(Stream, WhatMayHaveLostWordsIsAConnectionFault) {
  const std::pair<const WireFormat&, std::string> cases[] = {
      {openai_chat_format, ""},
      {openai_chat_format, as_events({"[DONE]"})},
      {openai_chat_format, as_events({chat_hello})},
      {openai_chat_format, as_events({chat_hello, R"({"choices": [{"del)", chat_stop, "[DONE]"})},
      {anthropic_format, as_events({tool_start, "[DONE]"})},
      {anthropic_format, as_events({R"({"type": "content_block_delta"})", message_stop})},
      {anthropic_format, as_events({tool_start, R"({"type": "message_start"})", message_stop})},
      {gemini_format, as_events({R"({"candidates": [{"content": {}}]})", "[DONE]"})},
      {openai_responses_format, as_events({R"({"type": "response.completed"})"})},
  };
  for (const auto& [format, bytes] : cases) {
    EXPECT_EQ(byte_by_byte(format, bytes).ending, Ending::cut) << bytes;
  }
}

TEST(Stream, AnErrorInMidStreamKeepsItsKindAndWords) {
  const std::string hello = as_events({chat_hello});
  const std::tuple<const WireFormat&, std::string, FailureKind> cases[] = {
      {openai_chat_format, hello + as_events({R"({"error": {"message": "no"}})", "[DONE]"}),
       FailureKind::overload},
      {openai_chat_format, hello + "event: error\ndata: no\n\n", FailureKind::overload},
      {openai_chat_format, "event: error\ndata: {\"message\": \"no\", \"code\": 429}\n\n",
       FailureKind::rate_limit},
      {openai_chat_format, "error: {\"message\": \"no\", \"code\": 400}\n\n", FailureKind::other},
      {openai_responses_format,
       as_events({R"({"type": "error", "code": "insufficient_quota", "message": "no"})"}),
       FailureKind::spent_quota},
      {openai_responses_format, as_events({R"({"type": "response.failed", "response":
          {"error": {"code": "rate_limit_exceeded", "message": "no"}}})"}),
       FailureKind::rate_limit},
      {anthropic_format, as_events({tool_start, R"({"type": "error",
          "error": {"type": "overloaded_error", "message": "no"}})"}),
       FailureKind::overload},
      {gemini_format,
       as_events({R"({"candidates": [{"finishReason": "STOP"}]})"}) +
           "{\n  \"error\": {\"code\": 503,\n \"message\": \"no\"}\n}",
       FailureKind::overload},
  };
  for (const auto& [format, bytes, kind] : cases) {
    const Watched watched = byte_by_byte(format, bytes);
    ASSERT_EQ(watched.ending, Ending::failed) << bytes;
    const Failure failure = classify(200, {}, watched.body, {}).value();
    EXPECT_EQ(failure.kind, kind) << bytes;
    EXPECT_EQ(failure.message, "no") << bytes;
  }
}

TEST(Stream, ALongAnswerInRandomPiecesComesOutWhole) {
  // At this length, rereading the bytes or the text at each event would take minutes.
  constexpr std::string_view words[] = {"a", " ", "\n\n", "data: ", "\"", "\\", "é", "😀", "[DONE]"};
  std::mt19937 random(6);
  std::string text;
  std::string bytes;
  for (int count = 0; count < 100'000; ++count) {
    const std::string_view word = words[random() % std::size(words)];
    text += word;
    bytes += as_events({R"({"choices": [{"delta": {"content": )" + json::quoted(word) + "}}]}"});
  }
  bytes += as_events({chat_stop, "[DONE]"});

  StreamDecoder decoder(openai_chat_format);
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::string_view piece = rest.substr(0, random() % 200);
    decoder.feed(piece);
    rest.remove_prefix(piece.size());
  }
  EXPECT_TRUE(decoder.is_over());
  EXPECT_TRUE(decoder.text() == text);
  EXPECT_TRUE(answer_of(openai_chat_format, decoder.finish()).text == text);
}

}  // namespace
}  // namespace holdform::provider
