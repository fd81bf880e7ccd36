// AWS Bedrock's Converse API, which puts one form around the models of many makers.
//
// A turn is a list of blocks, and a block is an object whose one member names its kind: "text",
// "toolUse", "reasoningContent" and so on. A stream comes in binary frames. It announces only the
// blocks of tools, and gives the usage after the reason for stopping.
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "provider/object_builder.hpp"
#include "provider/reply_fields.hpp"
#include "provider/wire_format.hpp"
#include "provider/wire_formats/bedrock/frame_reader.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

// ---- Reply ----

bool is_converse(const Cursor& body) {
  const Cursor message = body["output"]["message"];
  if (!message["content"]->is_array() || !body["stopReason"]) return false;
  return message["role"].text() == "assistant" || body["usage"]["inputTokens"];
}

/// Bedrock runs such a tool itself, and its call is no answer.
bool is_server_tool(const Cursor& call) {
  return call["type"].text() == "server_tool_use";
}

void add_converse_block(const Cursor& block, Answer& answer) {
  answer.text += block["text"].text();
  for (const Cursor& cited : block["citationsContent"]["content"].items()) {
    answer.text += cited["text"].text();
  }
  if (const Cursor thought = block["reasoningContent"]["reasoningText"]["text"]) {
    answer.reasoning = thought.text();
  }
  if (const Cursor call = block["toolUse"]; call && !is_server_tool(call)) {
    add_call(call["toolUseId"], call["name"], call["input"], answer);
  }
}

Reply decode_converse(const Cursor& body) {
  // The id comes in a header, which boto3 copies here. Only a router says which model answered.
  Reply reply{std::string(body["ResponseMetadata"]["RequestId"].text()),
              std::string(body["trace"]["promptRouter"]["invokedModelId"].text())};
  const Cursor usage = body["usage"];
  const std::uint64_t read = tokens(usage["cacheReadInputTokens"]);
  const std::uint64_t written = tokens(usage["cacheWriteInputTokens"]);
  reply.usage = {.input_tokens = tokens(usage["inputTokens"]) + read + written,
                 .output_tokens = tokens(usage["outputTokens"]),
                 .cached_tokens = read,
                 .cache_write_tokens = written};
  const Cursor content = body["output"]["message"]["content"];
  const std::string_view reason = body["stopReason"].text();
  if (!content->is_array() && reason.empty()) return reply;

  Answer& answer = reply.answers.emplace_back();
  for (const Cursor& block : content.items()) add_converse_block(block, answer);
  answer.end_with(reason);
  return reply;
}

void read_converse_request(const Cursor& body, RequestFacts& facts) {
  const Cursor config = body["toolConfig"];
  for (const Cursor& tool : config["tools"].items()) {
    facts.offer(tool["toolSpec"]["name"]);
    facts.has_built_in_tool |= tool["systemTool"].exists();
  }
  const Cursor choice = config["toolChoice"];
  facts.allow(choice["tool"]["name"]);
  facts.requires_call |= choice["tool"] || choice["any"];
  facts.has_response_format |= bool(body["outputConfig"]["textFormat"]);
}

// ---- Stream ----

/// What came under one index. That is one kind of block, unless a model reuses the index.
struct ConversePieces {
  std::optional<ObjectBuilder> thought;
  std::string redacted;
  std::string text;
  std::optional<ObjectBuilder> call;
  std::string input;
  bool is_run_by_server = false;

  void write(json::Writer& out) const {
    if (thought) {
      out.begin_object().key("reasoningContent").begin_object();
      out.key("reasoningText").raw(thought->to_json()).end_object().end_object();
    }
    if (!redacted.empty()) {
      out.begin_object().key("reasoningContent").begin_object();
      out.key("redactedContent").string(redacted).end_object().end_object();
    }
    if (!text.empty()) out.begin_object().key("text").string(text).end_object();
    if (!call || is_run_by_server) return;
    json::Document parsed;
    const bool is_object = !parsed.read(input) && parsed.root().is_object();
    ObjectBuilder whole = *call;
    // An empty object is streamed as no text at all.
    whole.set_json("input", input.empty() ? "{}" : is_object ? input : json::quoted(input));
    out.begin_object().key("toolUse").raw(whole.to_json()).end_object();
  }
};

class ConverseReplyBuilder final : public ReplyBuilder {
 public:
  bool add(std::string_view type, const Cursor& event) override {
    // A second start means that a gateway began again, and two answers must not be spliced.
    if (type == "messageStart") return blocks_.empty();
    const std::int64_t index = index_of(event["contentBlockIndex"]);
    if (type == "contentBlockStart") return start_call(index, event["start"]["toolUse"]);
    if (type == "contentBlockDelta") return extend_block(index, event["delta"]);
    if (type == "messageStop" || type == "metadata") {
      fields_.merge(event, "p");  // That is padding.
      has_stopped_ |= type == "messageStop";
      has_usage_ |= type == "metadata";
      is_over = has_stopped_ && has_usage_;
    }
    return true;
  }

  [[nodiscard]] bool is_whole() const override { return has_stopped_; }

  [[nodiscard]] std::string body() const override {
    std::string output;
    json::Writer out(output);
    out.begin_object().key("message").begin_object().key("role").string("assistant");
    out.key("content").begin_array();
    for (const auto& [index, block] : blocks_) block.write(out);
    out.end_array().end_object().end_object();
    ObjectBuilder whole = fields_;
    whole.set_json("output", std::move(output));
    return whole.to_json();
  }

 private:
  bool start_call(std::int64_t index, const Cursor& call) {
    if (!call) return true;
    ConversePieces& block = blocks_[index];
    if (block.call) return false;
    block.call.emplace().merge(call);
    block.is_run_by_server = is_server_tool(call);
    if (!first_call_ && !block.is_run_by_server) {
      first_call_ = index;
      tool = call["name"].text();
    }
    return true;
  }

  bool extend_block(std::int64_t index, const Cursor& delta) {
    ConversePieces& block = blocks_[index];
    block.text += delta["text"].text();
    text += delta["text"].text();
    if (const Cursor thought = delta["reasoningContent"]) extend_thought(block, thought);
    if (const Cursor call = delta["toolUse"]) {
      if (!block.call) return false;
      block.input += call["input"].written();
      if (first_call_ == index) arguments += call["input"].written();
    }
    return true;
  }

  void extend_thought(ConversePieces& block, const Cursor& delta) {
    const Cursor signature = delta["signature"];
    const Cursor redacted = delta["redactedContent"];
    has_signed_reasoning |= signature || redacted;
    block.redacted += redacted.text();
    if (!delta["text"] && !signature) return;
    if (!block.thought) block.thought.emplace();
    // A block must have a text, even if the model shows only its signature.
    block.thought->append_text("text", delta["text"].text());
    reasoning += delta["text"].text();
    if (signature) block.thought->append_text("signature", signature.text());
  }

  ObjectBuilder fields_;
  std::map<std::int64_t, ConversePieces> blocks_;
  std::optional<std::int64_t> first_call_;
  bool has_stopped_ = false;
  bool has_usage_ = false;
};

std::unique_ptr<EventReader> make_frame_reader() {
  return std::make_unique<FrameReader>();
}

// ---- Errors ----

/// Gives a code of our own to errors whose class or status would mislead.
void read_converse_details(const Cursor& error, ErrorReport& report) {
  const std::string words = text::lowered(error["message"].text());
  // The first two are a 403, though the key is good.
  if (text::holds_one_of(words, {"have access to the model", "explore other available models"})) {
    report.codes.emplace_back("model_not_enabled");
  } else if (text::holds(words, "did not allow prompt caching")) {
    report.codes.emplace_back("caching_not_supported");
  } else if (text::holds(words, ".custom.strict: extra inputs")) {
    // This reads like a fault in the tool's schema.
    report.codes.emplace_back("strict_not_supported");
  }
}

constexpr ErrorSign converse_codes[] = {
    {FailureKind::unknown_model, "model_not_enabled|ResourceNotFoundException"},
    {FailureKind::other, "caching_not_supported"},
    {FailureKind::mode_rejected, "strict_not_supported"},
    {FailureKind::bad_key, "UnrecognizedClientException|ExpiredTokenException"},
    {FailureKind::rate_limit, "ServiceQuotaExceededException"},
};

/// In a stream, the name of a class begins with a small letter.
constexpr ImpliedStatus converse_statuses[] = {
    {429, "throttlingException|ThrottlingException"},
    {400, "validationException|ValidationException"},
};

constexpr ErrorSign converse_limits[] = {{FailureKind::spent_quota, "too many tokens per day"}};

constexpr RequestPhrases converse_phrases{
    .points_into_schema = "toolspec.inputschema|structure.jsonschema",
    .token_cap = "maximum tokens you requested|maxtokens",
    .input_too_long = "input tokens exceeded|too many input tokens|too many total text bytes",
    .mode = "outputconfig|textformat|toolchoice|support the strict field",
    .unknown_model =
        "model identifier is invalid|on-demand throughput|reached the end of its life|"
        "action doesn't support the model"};

}  // namespace

// Defined in request.cpp.
extern const WireFormat::Modes bedrock_modes;
extern const WireFormat::Http bedrock_http;
extern const WireFormat::RequestWriting bedrock_request;

extern constexpr WireFormat bedrock_format{
    .modes = bedrock_modes,
    .http = bedrock_http,
    .request = bedrock_request,
    .stream = {make_frame_reader, make_builder<ConverseReplyBuilder>},
    .reply = {is_converse, decode_converse, read_converse_request},
    .errors = {.read_details = read_converse_details,
               .codes = converse_codes,
               .implied_statuses = converse_statuses,
               .limit_phrases = converse_limits,
               .request_phrases = converse_phrases,
               .forcing_field = "toolChoice"}};

}  // namespace holdform::provider
