#include <gtest/gtest.h>

#include "provider/failure.hpp"
#include "provider/stream.hpp"
#include "support/test_data.hpp"
#include "support/wire_formats.hpp"

namespace holdform::provider {
namespace {

/// One numbered exchange with a real provider.
class Recorded {
 public:
  explicit Recorded(int number) {
    for (const auto& file :
         std::filesystem::directory_iterator(testing::test_data() / "providers/wire")) {
      if (std::stoi(file.path().filename()) == number) text_ = testing::read_file(file);
    }
    document_ = json::Document::parse(text_);
  }

  [[nodiscard]] Cursor at(const std::string& pointer) const {
    return {document_.root().at(pointer).value(), text_};
  }

 private:
  std::string text_;
  json::Document document_;
};

/// The call's arguments, else the refusal, else the text.
std::string payload_in(const Answer& answer) {
  if (!answer.tool_calls.empty()) return answer.tool_calls[0].arguments;
  return answer.refusal.empty() ? answer.text : answer.refusal;
}

struct RecordedReply {
  int number;
  const char* body;     // A pointer into the response, which may be a batch.
  const char* payload;  // A pointer into the body, or "" if there is no payload.
  const char* reason;
  std::uint64_t input_tokens;
  std::uint64_t output_tokens;
};

constexpr RecordedReply recorded_replies[] = {
    {1, "", "/choices/0/message/content", "stop", 46, 20},
    {2, "", "/choices/0/message/content", "stop", 49, 13},
    {3, "", "/choices/0/message/content", "stop", 130, 11},
    {4, "", "/choices/0/message/tool_calls/0/function/arguments", "tool_calls", 130, 87},
    {5, "", "/choices/0/message/tool_calls/0/function/arguments", "length", 80, 16},
    {6, "", "/choices/0/message/refusal", "stop", 49, 11},
    {8, "", "/choices/0/message/content", "length", 16, 16},
    {9, "", "/choices/0/message/tool_calls/0/function/arguments", "tool_calls", 87, 17},
    {10, "", "/output/0/content/0/text", "completed", 109, 28},
    {11, "", "/output/1/content/0/text", "completed", 26, 261},
    {12, "", "/output/0/arguments", "completed", 286, 11},
    {13, "", "/output/0/content/0/refusal", "completed", 43, 11},
    {15, "", "/output/0/content/0/text", "completed", 216, 86},
    {16, "", "/output/2/arguments", "completed", 63, 72},
    {17, "/lines/0/response/body", "/output/1/content/0/text", "completed", 18, 109},
    {17, "/lines/1/response/body", "/output/1/content/0/text", "completed", 18, 115},
    {18, "", "/content/0/text", "end_turn", 510, 17},
    {19, "", "/content/0/text", "end_turn", 181, 12},
    {21, "", "/content/0/input", "tool_use", 671, 55},
    {22, "", "/content/1/input", "tool_use", 1122, 74},
    {23, "", "/content/1/text", "max_tokens", 61, 1025},
    {26, "/lines/0/result/message", "/content/0/text", "end_turn", 20, 5},
    {26, "/lines/1/result/message", "/content/0/text", "end_turn", 19, 4},
    {27, "", "/candidates/0/content/parts/0/text", "STOP", 80, 13},
    {28, "", "/candidates/0/content/parts/1/text", "STOP", 11, 101},
    {29, "", "/candidates/0/content/parts/0/text", "STOP", 50, 46},
    {30, "", "/candidates/0/content/parts/0/functionCall/args", "STOP", 67, 18},
    {31, "", "/candidates/0/content/parts/0/functionCall/args", "STOP", 109, 215},
    {32, "", "", "MAX_TOKENS", 15, 2},
    {33, "", "", "SAFETY", 14, 0},
    {34, "", "/promptFeedback/blockReasonMessage", "MODEL_ARMOR", 0, 0},
    {37, "/response/inlinedResponses/inlinedResponses/0/response",
     "/candidates/0/content/parts/0/text", "STOP", 13, 44},
    {37, "/response/inlinedResponses/inlinedResponses/1/response",
     "/candidates/0/content/parts/0/text", "STOP", 13, 54},
    {38, "", "/choices/0/message/content", "stop", 19, 38},
    {39, "", "/choices/0/message/content", "stop", 23, 18},
    {40, "", "/choices/0/message/content", "stop", 136, 15},
};

TEST(Recordings, EachReplyGivesItsPayloadReasonAndUsage) {
  REQUIRE_TEST_DATA();
  for (const RecordedReply& expected : recorded_replies) {
    SCOPED_TRACE(expected.number);
    const Recorded recorded(expected.number);
    const std::string where = std::string("/response") + expected.body;
    const Cursor body = recorded.at(where);
    EXPECT_FALSE(classify(200, {}, body.written(), {}));
    const WireFormat* const format = recognise(body);
    ASSERT_NE(format, nullptr);
    const Reply reply = decode(*format, body);
    EXPECT_EQ(payload_in(reply.answers.at(0)),
              *expected.payload == 0 ? "" : recorded.at(where + expected.payload).written());
    EXPECT_EQ(reply.answers[0].finish_reason, expected.reason);
    EXPECT_EQ(reply.usage.input_tokens, expected.input_tokens);
    EXPECT_EQ(reply.usage.output_tokens, expected.output_tokens);
  }
}

struct RecordedStream {
  int number;
  const WireFormat& format;
  const char* payload;
  Finish finish;
  Usage usage;
};

const RecordedStream recorded_streams[] = {
    {7,
     openai_chat_format,
     "I'm very sorry, but I can't assist with that.",
     Finish::refusal,
     {49, 12}},
    {14, openai_responses_format, R"({"x":48151)", Finish::length, {83, 16}},
    {20, anthropic_format, R"({"value": "combined-stream"})", Finish::stop, {825, 57}},
    {35,
     gemini_format,
     R"({"title":"Seattle Rust Users Group","category":"Technology","summary":"A monthly meetup )"
     R"(for Rust enthusiasts in the Seattle area to share knowledge, showcase projects, and )"
     R"(discuss systems programming."})",
     Finish::stop,
     {14, 435}},
};

Streamed fed_in_two(const WireFormat& format, std::string_view first, std::string_view second) {
  StreamDecoder decoder(format);
  decoder.feed(first);
  decoder.feed(second);
  return decoder.finish();
}

TEST(Recordings, EachStreamGivesItsPayloadReasonAndUsageWhereverItIsSplit) {
  REQUIRE_TEST_DATA();
  for (const RecordedStream& expected : recorded_streams) {
    SCOPED_TRACE(expected.number);
    const Recorded recorded(expected.number);
    const std::string_view bytes = recorded.at("/stream").text();
    const Streamed whole = fed_in_two(expected.format, bytes, "");
    ASSERT_EQ(whole.ending, Ending::complete);
    const auto document = json::Document::parse(whole.body);
    const Cursor body(document.root(), whole.body);
    EXPECT_EQ(recognise(body), &expected.format);
    const Reply reply = decode(expected.format, body);
    EXPECT_EQ(payload_in(reply.answers.at(0)), expected.payload);
    EXPECT_EQ(reply.answers[0].finish, expected.finish);
    EXPECT_EQ(reply.usage.input_tokens, expected.usage.input_tokens);
    EXPECT_EQ(reply.usage.output_tokens, expected.usage.output_tokens);

    for (std::size_t at = 0; at < bytes.size(); ++at) {
      ASSERT_EQ(fed_in_two(expected.format, bytes.substr(0, at), bytes.substr(at)).body,
                whole.body);
    }
  }
}

TEST(Recordings, AStreamCutAnywhereIsAFaultOrElseHoldsTheWholeAnswer) {
  REQUIRE_TEST_DATA();
  for (const RecordedStream& expected : recorded_streams) {
    const Recorded recorded(expected.number);
    const std::string_view bytes = recorded.at("/stream").text();
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      const Streamed streamed = fed_in_two(expected.format, bytes.substr(0, at), "");
      if (streamed.ending == Ending::cut) continue;
      const auto document = json::Document::parse(streamed.body);
      const Answer answer = decode(expected.format, {document.root(), streamed.body}).answers.at(0);
      ASSERT_EQ(payload_in(answer), expected.payload) << at;
      ASSERT_EQ(answer.finish, expected.finish) << at;
    }
  }
}

TEST(Recordings, EachErrorIsOfItsKind) {
  REQUIRE_TEST_DATA();
  const auto failure_in = [](int number) {
    const Recorded recorded(number);
    const auto status = int(recorded.at("/status")->to_integer().value());
    return classify(status, {}, recorded.at("/response").written(), {}).value();
  };
  EXPECT_EQ(failure_in(24).kind, FailureKind::schema_rejected);
  EXPECT_EQ(failure_in(25).kind, FailureKind::schema_rejected);
  EXPECT_EQ(failure_in(36).kind, FailureKind::rate_limit);
  EXPECT_EQ(failure_in(36).delay, std::chrono::seconds(48));
}

}  // namespace
}  // namespace holdform::provider
