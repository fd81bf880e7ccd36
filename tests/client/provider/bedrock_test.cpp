// Replies, streams and errors of Converse. tests/apps/cli/test_bedrock.py checks the requests.
#include <gtest/gtest.h>

#include <vector>

#include "provider/failure.hpp"
#include "provider/stream.hpp"
#include "support/event_frames.hpp"
#include "support/wire_formats.hpp"

namespace holdform::provider {
namespace {

using testing::event_frame;

std::string converse_delta(int index, const std::string& delta) {
  return event_frame("contentBlockDelta", R"({"p":"ab","contentBlockIndex":)" +
                                              std::to_string(index) + R"(,"delta":)" + delta + "}");
}

std::string converse_call(int index, const std::string& fields = R"("name":"t","toolUseId":"i")") {
  return event_frame("contentBlockStart", R"({"contentBlockIndex":)" + std::to_string(index) +
                                              R"(,"start":{"toolUse":{)" + fields + "}}}");
}

std::string converse_stop(const std::string& reason) {
  return event_frame("messageStop", R"({"p":"ab","stopReason":")" + reason + R"("})");
}

std::string converse_usage() {
  return event_frame("metadata", R"({"usage":{"inputTokens":1,"outputTokens":2,)"
                                 R"("cacheReadInputTokens":10,"cacheWriteInputTokens":100}})");
}

Streamed converse_streamed(std::string_view bytes) {
  StreamDecoder decoder(bedrock_format);
  decoder.feed(bytes);
  return decoder.finish();
}

Answer converse_answer(const std::string& body) {
  const auto document = json::Document::parse(body);
  Answer answer = decode(bedrock_format, {document.root(), body}).answers.at(0);
  answer.reasoning = {};
  return answer;
}

TEST(Converse, AStreamBecomesThePlainReply) {
  StreamDecoder decoder(bedrock_format);
  decoder.feed(converse_delta(0, R"({"reasoningContent":{"text":"H"}})") +
               converse_delta(0, R"({"reasoningContent":{"text":"m."}})"));
  EXPECT_FALSE(decoder.has_signed_reasoning());
  decoder.feed(converse_delta(0, R"({"reasoningContent":{"signature":"S"}})") +
               converse_delta(1, R"({"reasoningContent":{"redactedContent":"AAAA"}})") +
               converse_delta(2, R"({"text":"So:"})") + converse_call(3) + converse_call(4) +
               converse_delta(3, R"({"toolUse":{"input":"{\"a\":"}})") +
               converse_delta(4, R"({"toolUse":{"input":""}})") +
               converse_delta(3, R"({"toolUse":{"input":"1.50}"}})") + converse_stop("tool_use"));
  EXPECT_TRUE(decoder.has_signed_reasoning());
  EXPECT_EQ(decoder.reasoning(), "Hm.");
  EXPECT_EQ(decoder.text(), "So:");
  EXPECT_EQ(decoder.tool(), "t");
  EXPECT_EQ(decoder.arguments(), R"({"a":1.50})");
  EXPECT_TRUE(decoder.is_whole());
  EXPECT_FALSE(decoder.is_over());

  decoder.feed(converse_usage());
  EXPECT_TRUE(decoder.is_over());
  const std::string body = decoder.finish().body;
  const auto document = json::Document::parse(body);
  EXPECT_EQ(json::to_string(document.root().at("/output/message/content").value()),
            R"([{"reasoningContent":{"reasoningText":{"signature":"S","text":"Hm."}}},)"
            R"({"reasoningContent":{"redactedContent":"AAAA"}},{"text":"So:"},)"
            R"({"toolUse":{"input":{"a":1.50},"name":"t","toolUseId":"i"}},)"
            R"({"toolUse":{"input":{},"name":"t","toolUseId":"i"}}])");
  const Usage usage = decode(bedrock_format, {document.root(), body}).usage;
  EXPECT_EQ(std::vector({usage.input_tokens, usage.output_tokens, usage.cached_tokens,
                         usage.cache_write_tokens}),
            std::vector<std::uint64_t>({111, 2, 10, 100}));
}

TEST(Converse, TheUsageMayComeBeforeTheStop) {
  const std::string start = converse_delta(0, R"({"text":"1"})") + converse_usage();
  EXPECT_EQ(converse_streamed(start).ending, Ending::cut);
  EXPECT_EQ(converse_answer(converse_streamed(start + converse_stop("end_turn")).body).text, "1");
}

TEST(Converse, AnInputThatWasCutKeepsItsText) {
  const Answer answer = converse_answer(
      converse_streamed(converse_call(0) + converse_delta(0, R"({"toolUse":{"input":"{\"a"}})") +
                        converse_stop("max_tokens"))
          .body);
  EXPECT_EQ(answer.tool_calls.at(0).arguments, R"({"a)");
  EXPECT_EQ(answer.finish, Finish::length);
}

TEST(Converse, AStreamWithALostOrRepeatedEventIsCut) {
  const std::string text = converse_delta(0, R"({"text":"1"})");
  std::string damaged = text;
  damaged.back() ^= 1;
  for (const std::string& start :
       {converse_delta(0, R"({"toolUse":{"input":"{}"}})"), converse_call(0) + converse_call(0),
        text + event_frame("messageStart", "{}") + text, text + damaged}) {
    EXPECT_EQ(converse_streamed(start + converse_stop("end_turn") + converse_usage()).ending,
              Ending::cut);
  }
}

TEST(Converse, ACallThatBedrockRanItselfIsNoAnswer) {
  const std::string own = R"("name":"nova_grounding","toolUseId":"i","type":"server_tool_use")";
  const std::string plain = R"({"stopReason":"end_turn","output":{"message":{"content":[)"
                            R"({"toolUse":{"input":{},)" +
                            own + R"(}},{"citationsContent":{"content":[{"text":"1"}]}}]}}})";
  const std::string frames =
      converse_call(0, own) + converse_delta(1, R"({"text":"1"})") + converse_stop("end_turn");
  for (const std::string& body : {plain, converse_streamed(frames).body}) {
    EXPECT_TRUE(converse_answer(body).tool_calls.empty());
    EXPECT_EQ(converse_answer(body).text, "1");
  }
}

TEST(Converse, EachReasonToStopHasItsMeaning) {
  const auto ended = [](const char* reason) {
    return converse_answer(converse_streamed(converse_stop(reason)).body);
  };
  for (const auto* reason : {"end_turn", "tool_use", "stop_sequence"}) {
    EXPECT_EQ(ended(reason).finish, Finish::stop);
  }
  for (const auto* reason : {"max_tokens", "model_context_window_exceeded"}) {
    EXPECT_EQ(ended(reason).finish, Finish::length);
  }
  for (const auto* reason : {"guardrail_intervened", "content_filtered"}) {
    EXPECT_EQ(ended(reason).finish, Finish::refusal);
  }
  for (const auto* reason : {"malformed_model_output", "malformed_tool_use"}) {
    EXPECT_EQ(ended(reason).mishap, Mishap::bad_generation);
  }
}

TEST(Converse, AnExceptionInMidStreamIsOfItsKind) {
  const std::pair<const char*, FailureKind> exceptions[] = {
      {"throttlingException", FailureKind::rate_limit},
      {"serviceUnavailableException", FailureKind::overload},
      {"internalServerException", FailureKind::overload},
      {"modelStreamErrorException", FailureKind::overload},
      {"validationException", FailureKind::other}};
  for (const auto& [type, kind] : exceptions) {
    const std::string headers = testing::string_header(":message-type", "exception") +
                                testing::string_header(":exception-type", type);
    const Streamed streamed = converse_streamed(converse_delta(0, R"({"text":"1"})") +
                                                testing::frame(headers, R"({"message":"No."})"));
    ASSERT_EQ(streamed.ending, Ending::failed);
    const Failure failure = classify(200, {}, streamed.body, {}).value();
    EXPECT_EQ(failure.kind, kind) << type;
    EXPECT_EQ(failure.message, "No.");
  }
}

struct ConverseError {
  int status;
  const char* type;
  const char* message;
  FailureKind kind;
};

/// The wordings are from public bug reports.
constexpr ConverseError converse_errors[] = {
    {400, "ValidationException",
     "This model doesn't support the outputConfig field. Remove outputConfig and try again.",
     FailureKind::mode_rejected},
    {400, "ValidationException", "This model doesn't support the strict field.",
     FailureKind::mode_rejected},
    {400, "ValidationException", "This model doesn't support tool use in streaming mode.",
     FailureKind::mode_rejected},
    {400, "ValidationException", "output_config.format: Extra inputs are not permitted",
     FailureKind::mode_rejected},
    {400, "ValidationException", "tools.0.custom.strict: Extra inputs are not permitted",
     FailureKind::mode_rejected},
    {400, "ValidationException", "tools.1.custom: For 'array' type, 'maxItems' is not supported",
     FailureKind::schema_rejected},
    {400, "ValidationException",
     "The maximum tokens you requested exceeds the model limit of 2048.",
     FailureKind::token_cap_rejected},
    {400, "ValidationException", "Input is too long for requested model.",
     FailureKind::input_too_long},
    {400, "ValidationException", "This model doesn't support the temperature field.",
     FailureKind::other},
    {400, "ServiceQuotaExceededException", "Resubmit later.", FailureKind::rate_limit},
    {403, "ExpiredTokenException", "The security token is expired", FailureKind::bad_key},
    {403, "AccessDeniedException", "Authentication failed", FailureKind::bad_key},
    {403, "AccessDeniedException",
     "You don't have access to the model with the specified model ID.", FailureKind::unknown_model},
    {403, "AccessDeniedException",
     "You invoked an unsupported model or your request did not allow prompt caching.",
     FailureKind::other},
    {408, "ModelTimeoutException", "Model has timed out.", FailureKind::overload},
    {424, "ModelErrorException", "Model produced invalid sequence as part of ToolUse.",
     FailureKind::overload},
    {429, "ThrottlingException", "Too many tokens, please wait.", FailureKind::rate_limit},
    {429, "ModelNotReadyException", "Model is not ready.", FailureKind::rate_limit},
    {429, "ThrottlingException", "Too many tokens per day, please wait.", FailureKind::spent_quota},
};

TEST(Converse, EachErrorIsOfItsKind) {
  for (const auto& [status, type, message, kind] : converse_errors) {
    const Header header{"x-amzn-ErrorType", std::string(type) + ":http://example.com/"};
    const std::string body = R"({"message":)" + json::quoted(message) + "}";
    EXPECT_EQ(name(classify(status, {&header, 1}, body, {}).value().kind), name(kind)) << message;
  }
}

TEST(Converse, DataThatMerelyHasItsNamesIsNoReply) {
  for (const std::string_view text :
       {R"({"output":{"message":{"role":"assistant","content":[]}}})",
        R"({"output":{"message":"Late"},"stopReason":"traffic"})",
        R"({"output":{"message":{"content":[]}},"stopReason":"traffic"})"}) {
    const auto document = json::Document::parse(text);
    EXPECT_EQ(recognise({document.root(), text}), nullptr) << text;
  }
}

}  // namespace
}  // namespace holdform::provider
