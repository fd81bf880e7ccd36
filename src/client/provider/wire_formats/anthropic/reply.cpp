// Anthropic's Messages API.
//
// A turn is a list of typed blocks: text, thinking, a tool's use or its result. A stream opens each
// block under an index and then extends it. Thinking is signed, so a retry hands the model's blocks
// back as they came.
#include <map>
#include <optional>
#include <vector>

#include "provider/object_builder.hpp"
#include "provider/reply_fields.hpp"
#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"
#include "provider/wire_formats/anthropic/errors.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

// ---- Reply ----

bool is_anthropic(const Cursor& body) {
  if (!body["content"]->is_array() || !body["stop_reason"].exists()) return false;
  return body["role"].text() == "assistant" || body["type"].text() == "message" ||
         (body["model"] && body["content"].item(0)["type"]);
}

Reply decode_anthropic(const Cursor& body) {
  Reply reply{std::string(body["id"].text()), std::string(body["model"].text())};
  const Cursor usage = body["usage"];
  const std::uint64_t cached = tokens(usage["cache_read_input_tokens"]);
  const std::uint64_t written = tokens(usage["cache_creation_input_tokens"]);
  reply.usage = {tokens(usage["input_tokens"]) + cached + written, tokens(usage["output_tokens"]),
                 cached, written, tokens(usage["output_tokens_details"]["thinking_tokens"])};
  if (!body["content"]->is_array()) return reply;

  Answer& answer = reply.answers.emplace_back();
  add_content(body["content"], answer);
  const std::string_view reason = body["stop_reason"].text();
  if (reason == "refusal") {
    const Cursor details = body["stop_details"];
    answer.refusal = details["explanation"].otherwise(details["category"]).text();
  }
  answer.end_with(reason);
  return reply;
}

void read_anthropic_request(const Cursor& body, RequestFacts& facts) {
  for (const Cursor& tool : body["tools"].items()) {
    if (tool["input_schema"]) {
      facts.offer(tool["name"]);
    } else if (tool["type"].text().find("_20") != std::string_view::npos) {
      facts.has_built_in_tool = true;  // Its type has a date, as "web_search_20250305" does.
    }
  }
  const Cursor choice = body["tool_choice"];
  const std::string_view type = choice["type"].text();
  if (type == "tool") facts.allow(choice["name"]);
  facts.requires_call |= type == "tool" || type == "any";
  facts.forbids_calls |= type == "none";
  facts.forbids_parallel_calls |= choice["disable_parallel_tool_use"]->is_true();
  facts.has_response_format |= body["output_config"]["format"] || body["output_format"]["schema"];
}

// ---- Paused answers ----

/// The model goes on with its own turn if that is the last.
bool ask_anthropic_for_rest(std::string& request, const Target& target, const Cursor& so_far) {
  std::vector<std::string> turns;
  if (so_far["content"]->size() == 0 ||
      !target.provider->wire_format.request.replay(turns, target, so_far, {})) {
    return false;
  }
  request.insert(request.rfind(']'), ',' + turns.front());
  return true;
}

std::string join_anthropic(const Cursor& so_far, const Cursor& rest) {
  ObjectBuilder whole;
  whole.merge(rest);
  whole.set_json("content", joined_lists(so_far["content"], rest["content"]));
  return whole.to_json();
}

// ---- Stream ----

struct StreamedBlock {
  ObjectBuilder members;
  std::string input;

  [[nodiscard]] std::string to_json() const {
    ObjectBuilder whole = members;
    if (!input.empty()) {
      json::Document parsed;
      const bool is_object = !parsed.read(input) && parsed.root().is_object();
      whole.set_json("input", is_object ? input : json::quoted(input));
    }
    return whole.to_json();
  }
};

class AnthropicReplyBuilder final : public ReplyBuilder {
 public:
  bool add(std::string_view type, const Cursor& event) override {
    if (type == "message_start") {
      // A second start means that a gateway began again, and two answers must not be spliced.
      if (!blocks_.empty()) return false;
      message_.merge(event["message"]);
      usage_.merge(event["message"]["usage"]);
    } else if (type == "content_block_start") {
      return start_block(index_of(event["index"]), event["content_block"]);
    } else if (type == "content_block_delta") {
      return extend_block(index_of(event["index"]), event["delta"]);
    } else if (type == "message_delta") {
      message_.merge(event["delta"]);
      usage_.merge(event["usage"]);
    } else if (type == "message_stop") {
      is_over = true;
    }
    return true;
  }

  [[nodiscard]] bool is_whole() const override { return is_over; }

  [[nodiscard]] std::string body() const override {
    ObjectBuilder whole = message_;
    whole.set_json("usage", usage_.to_json());
    whole.set_json("content", "[]");
    for (const auto& [index, block] : blocks_) whole.append_item("content", block.to_json());
    return whole.to_json();
  }

 private:
  bool start_block(std::int64_t index, const Cursor& start) {
    const auto [block, is_new] = blocks_.try_emplace(index);
    block->second.members.merge(start);
    text += start["text"].text();
    const std::string_view type = start["type"].text();
    has_signed_reasoning |= type.ends_with("thinking");
    if (!first_call_ && type == "tool_use") {
      first_call_ = index;
      tool = start["name"].text();
    }
    return is_new;
  }

  bool extend_block(std::int64_t index, const Cursor& delta) {
    const auto found = blocks_.find(index);
    if (found == blocks_.end()) return false;
    StreamedBlock& block = found->second;
    for (const json::Member member : delta->members()) {
      const std::string_view name = member.name();
      const std::string_view piece = member.value.string();
      if (name == "partial_json") {
        block.input += piece;
        if (first_call_ == index) arguments += piece;
      } else if (name == "citation") {
        block.members.append_item("citations", json::to_string(member.value));
      } else if (name != "type" && member.value.is_string()) {
        block.members.append_text(name, piece);
        if (name == "text") text += piece;
        if (name == "thinking") reasoning += piece;
      }
    }
    return true;
  }

  ObjectBuilder message_;
  ObjectBuilder usage_;
  std::map<std::int64_t, StreamedBlock> blocks_;
  std::optional<std::int64_t> first_call_;
};

}  // namespace

// Defined in request.cpp.
extern const WireFormat::Modes anthropic_modes;
extern const WireFormat::Http anthropic_http;
extern const WireFormat::RequestWriting anthropic_request;

extern constexpr WireFormat anthropic_format{
    .modes = anthropic_modes,
    .http = anthropic_http,
    .request = anthropic_request,
    .stream = {make_sse_reader, make_builder<AnthropicReplyBuilder>},
    .reply = {is_anthropic, decode_anthropic, read_anthropic_request, ask_anthropic_for_rest,
              join_anthropic},
    .errors = anthropic_errors};

}  // namespace holdform::provider
