// Goes over every row of the table of providers. A new row is covered as it stands, and a new wire
// format fails here until it has a sample.
#include "provider/providers.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "provider/route_schema.hpp"
#include "provider/secrets.hpp"
#include "provider/stream.hpp"
#include "provider/wire_format.hpp"
#include "support/event_frames.hpp"

namespace holdform::provider {
namespace {

/// What a server sends in one wire format. The answer is `[42]`, for 3 tokens in and 5 out.
struct WireSample {
  std::string_view reply;
  std::string stream;
};

const WireSample wire_samples[] = {
    {R"({"object": "chat.completion", "usage": {"prompt_tokens": 3, "completion_tokens": 5},
      "choices": [{"message": {"role": "assistant", "content": "[42]"}, "finish_reason": "stop"}]})",
     R"(data: {"choices": [{"delta": {"content": "[4"}}]}

data: {"choices": [{"delta": {"content": "2]"}, "finish_reason": "stop"}]}

data: {"choices": [], "usage": {"prompt_tokens": 3, "completion_tokens": 5}}

data: [DONE]
)"},
    {R"({"object": "response", "status": "completed", "usage": {"input_tokens": 3, "output_tokens": 5},
      "output": [{"type": "message", "content": [{"type": "output_text", "text": "[42]"}]}]})",
     R"(data: {"type": "response.output_text.delta", "delta": "[42]"}

data: {"type": "response.output_item.done",
data: "item": {"type": "message", "content": [{"type": "output_text", "text": "[42]"}]}}

data: {"type": "response.completed", "response": {"object": "response", "status": "completed",
data: "usage": {"input_tokens": 3, "output_tokens": 5}}}
)"},
    {R"({"type": "message", "content": [{"type": "text", "text": "[42]"}],
      "stop_reason": "end_turn", "usage": {"input_tokens": 3, "output_tokens": 5}})",
     R"(data: {"type": "message_start", "message": {"type": "message", "usage": {"input_tokens": 3}}}

data: {"type": "content_block_start", "content_block": {"type": "text", "text": "[4"}}

data: {"type": "content_block_delta", "delta": {"type": "text_delta", "text": "2]"}}

data: {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 5}}

data: {"type": "message_stop"}
)"},
    {R"({"candidates": [{"content": {"role": "model", "parts": [{"text": "[42]"}]},
      "finishReason": "STOP"}], "usageMetadata": {"promptTokenCount": 3, "candidatesTokenCount": 5}})",
     R"(data: {"candidates": [{"content": {"parts": [{"text": "[4"}]}}]}

data: {"candidates": [{"content": {"parts": [{"text": "2]"}]}, "finishReason": "STOP"}],
data: "usageMetadata": {"promptTokenCount": 3, "candidatesTokenCount": 5}}
)"},
    {R"({"model": "m", "message": {"role": "assistant", "content": "[42]"}, "done": true,
      "done_reason": "stop", "prompt_eval_count": 3, "eval_count": 5})",
     R"({"model": "m", "message": {"role": "assistant", "content": "[4"}, "done": false}
{"model": "m", "message": {"role": "assistant", "content": "2]"}, "done": false}
{"message": {}, "done": true, "done_reason": "stop", "prompt_eval_count": 3, "eval_count": 5}
)"},
    {R"({"output": {"message": {"role": "assistant", "content": [{"text": "[42]"}]}},
      "stopReason": "end_turn", "usage": {"inputTokens": 3, "outputTokens": 5}})",
     testing::event_frame("messageStart", R"({"role": "assistant"})") +
         testing::event_frame("contentBlockDelta",
                              R"({"contentBlockIndex": 0, "delta": {"text": "[42]"}})") +
         testing::event_frame("messageStop", R"({"stopReason": "end_turn"})") +
         testing::event_frame("metadata", R"({"usage": {"inputTokens": 3, "outputTokens": 5}})")},
};

/// Null unless the format recognises exactly one sample.
const WireSample* sample_of(const WireFormat& format) {
  const auto is_own = [&](const WireSample& sample) {
    return format.reply.matches({json::Document::parse(sample.reply).root(), sample.reply});
  };
  if (std::ranges::count_if(wire_samples, is_own) != 1) return nullptr;
  return std::ranges::find_if(wire_samples, is_own);
}

void expect_sample_answer(const WireFormat& format, std::string_view text) {
  const auto document = json::Document::parse(text);
  const Cursor body(document.root(), text);
  EXPECT_EQ(recognise(body), &format) << text;
  EXPECT_FALSE(classify(200, {}, text, {})) << text;
  const Reply reply = decode(format, body);
  ASSERT_EQ(reply.answers.size(), 1U) << text;
  EXPECT_EQ(reply.answers[0].text, "[42]") << text;
  EXPECT_EQ(reply.answers[0].finish, Finish::stop) << text;
  EXPECT_EQ(reply.usage.input_tokens, 3U) << text;
  EXPECT_EQ(reply.usage.output_tokens, 5U) << text;
}

TEST(WireFormats, EachRecognisesAndDecodesItsOwnReplyAndNoOther) {
  for (const WireFormat* format : wire_formats()) {
    const WireSample* const sample = sample_of(*format);
    ASSERT_NE(sample, nullptr);
    expect_sample_answer(*format, sample->reply);
  }
  EXPECT_EQ(wire_formats().size(), std::size(wire_samples));
}

class EachProvider : public ::testing::TestWithParam<const Provider*> {
 protected:
  /// Every key is set, to "secret-of-" and the name of its variable. So is each part of an
  /// address that has no default.
  static std::string all_keys(const std::string& name) {
    if (name == "AWS_REGION") return "us-east-1";
    if (name == "GOOGLE_CLOUD_PROJECT" || name == "ANTHROPIC_FOUNDRY_RESOURCE") return "own";
    if (name == "AZURE_OPENAI_ENDPOINT") return "https://own.openai.azure.com";
    if (name == "OPENAI_COMPATIBLE_BASE_URL") return "https://example.com/v1";
    for (const Provider& each : providers()) {
      for (const KeyVariable& variable : each.key_variables) {
        if (variable.name == name) return "secret-of-" + name;
      }
    }
    return "";
  }

  const Provider& row = *GetParam();
  const Target target = resolve(std::string(row.name) + "/the-model", {}, all_keys);
  Conversation conversation{target, "the-system-prompt",
                            std::vector{text_message(Role::user, "the-question")},
                            "the-instructions"};
};

bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

TEST_P(EachProvider, IsFoundByItsNameAndGetsItsOwnKeyAlone) {
  EXPECT_EQ(target.provider->name, row.name);
  const std::string_view fixed = row.base_url.substr(0, row.base_url.find('{'));
  EXPECT_TRUE(target.url.starts_with(fixed)) << target.url;
  EXPECT_TRUE(target.stream_url.starts_with(fixed)) << target.stream_url;
  EXPECT_EQ(row.borrows_variables_of.empty(), find_provider(row.borrows_variables_of) == nullptr);
  if (row.is_in_process()) return;

  const std::string key = "secret-of-" + std::string(row.key_variables[0].name);
  int keys = 0;
  for (const Header& header : target.headers) {
    if (!mentions(header.value, "secret-of-")) continue;
    EXPECT_FALSE(header.name.empty());
    EXPECT_TRUE(header.secret && header.value.ends_with(key)) << header.value;
    ++keys;
  }
  EXPECT_EQ(keys, 1);
  EXPECT_EQ(redact(key, target.secrets), "[redacted]");
}

/// One company's SDKs read the same key for several of its services.
std::string_view company_of(const Provider& row) {
  return row.name == "vertex" ? "gemini" : row.name.starts_with("bedrock") ? "bedrock" : row.name;
}

TEST_P(EachProvider, SharesNoVariableWithAnotherService) {
  for (const Provider& other : providers()) {
    if (row.is_same_service(other)) continue;
    for (const std::string_view own : row.base_url_variables) {
      EXPECT_EQ(std::ranges::count(other.base_url_variables, own), 0) << own;
    }
    if (company_of(row) == company_of(other)) continue;
    for (const KeyVariable& own : row.key_variables) {
      EXPECT_EQ(std::ranges::count(other.key_variables, own.name, &KeyVariable::name), 0)
          << own.name;
    }
  }
}

TEST_P(EachProvider, ListsItsModesFromStrongestToPrompt) {
  ASSERT_FALSE(row.routes().empty());
  EXPECT_TRUE(std::ranges::is_sorted(row.routes(), {}, &Route::mode));
  EXPECT_EQ(row.routes().back().mode, Mode::prompt);
}

TEST_P(EachProvider, BuildsADifferentRequestForEachRoute) {
  const auto schema =
      Schema::parse(R"({"type":"object","properties":{"the_field":{"type":"string"}}})");
  std::set<std::string> bodies;
  for (const Route& route : row.routes()) {
    SCOPED_TRACE(std::string(name(route.mode)) + " " + std::string(route.dialect));
    const std::vector<SentSchema> sent{
        {"the_tool", "", json::to_string(compile_for(schema, route, {}).compiled())}};
    const Request request = conversation.request(route, sent, {.max_tokens = 321});
    const auto body = json::Document::parse(request.body);

    EXPECT_TRUE(mentions(request.url + request.body, "the-model"));
    for (const auto* words : {"the-system-prompt", "the-instructions", "the-question"}) {
      EXPECT_TRUE(mentions(request.body, words)) << request.body;
    }
    EXPECT_EQ(mentions(request.body, "the_field"), route.mode <= Mode::tool) << request.body;
    EXPECT_TRUE(sets_token_cap(body.root())) << request.body;
    EXPECT_TRUE(bodies.insert(request.body).second) << request.body;
  }
}

TEST_P(EachProvider, SendsATokenCapUnaskedOnlyIfItsFormatDemandsOne) {
  const auto body = json::Document::parse(conversation.request({}, {}, {}).body);
  EXPECT_EQ(sets_token_cap(body.root()), row.wire_format.request.demands_token_cap);
}

TEST_P(EachProvider, AsksForAStreamAndReadsItAsThePlainReply) {
  const Request plain = conversation.request({}, {}, {});
  const Request streamed = conversation.request({}, {}, {.stream = true});
  EXPECT_NE(plain.url + plain.body, streamed.url + streamed.body);

  const WireSample* const sample = sample_of(row.wire_format);
  ASSERT_NE(sample, nullptr);
  StreamDecoder decoder(row.wire_format);
  for (const char& byte : sample->stream) decoder.feed({&byte, 1});
  const Streamed whole = decoder.finish();
  ASSERT_EQ(whole.ending, Ending::complete);
  EXPECT_EQ(decoder.text(), "[42]");
  expect_sample_answer(row.wire_format, whole.body);
}

TEST_P(EachProvider, SendsTheAnswerBackBeforeTheFeedback) {
  const WireSample* const sample = sample_of(row.wire_format);
  ASSERT_NE(sample, nullptr);
  const auto document = json::Document::parse(sample->reply);
  const Cursor reply(document.root(), sample->reply);
  conversation.reply_to(reply, decode(row.wire_format, reply).answers.at(0), "the-feedback");

  const auto body = json::Document::parse(conversation.request({}, {}, {}).body);
  const std::string turns =
      json::to_string(body.root().find(row.wire_format.request.turns_field).value());
  ASSERT_TRUE(mentions(turns, "the-feedback")) << turns;
  EXPECT_LT(turns.find("the-question"), turns.find("[42]")) << turns;
  EXPECT_LT(turns.find("[42]"), turns.find("the-feedback")) << turns;
}

std::vector<const Provider*> all_rows() {
  std::vector<const Provider*> rows;
  for (const Provider& provider : providers()) rows.push_back(&provider);
  return rows;
}

std::string test_name_of(const ::testing::TestParamInfo<const Provider*>& row) {
  std::string name(row.param->name);
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Table, EachProvider, ::testing::ValuesIn(all_rows()), test_name_of);

}  // namespace
}  // namespace holdform::provider
