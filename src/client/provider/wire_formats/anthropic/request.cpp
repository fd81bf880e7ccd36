// How a request to Anthropic's Messages API is written. reply.cpp describes the API.
#include <map>
#include <optional>

#include "provider/object_builder.hpp"
#include "provider/reply_fields.hpp"
#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

// ---- Modes ----

constexpr Route anthropic_routes[] = {{Mode::native, "anthropic-strict"},
                                      {Mode::tool, "anthropic-strict", true},
                                      {Mode::tool, "anthropic-strict", true, false},
                                      {Mode::tool, "anthropic-tool"},
                                      {Mode::tool, "anthropic-tool", false, false},
                                      {Mode::prompt}};

/// A model with a thinking budget cannot be forced to call a tool.
bool is_forced_while_thinking(const Route& route, json::Value extra_body) {
  return route.mode == Mode::tool && route.must_call &&
         extra_body.at("/thinking/type").value_or(json::Value()).string() == "enabled";
}

// ---- Path and headers ----

/// The later version refuses `temperature`, and adds nothing that a request here needs.
constexpr FixedHeader anthropic_headers[] = {{"anthropic-version", "2023-06-01"}};

std::string anthropic_path(const PathInputs& inputs) {
  return inputs.base_path.ends_with("/v1") ? "/messages"
                                           : missing_end(inputs.base_path, "/v1/messages");
}

// ---- Request ----

constexpr std::string_view anthropic_token_caps[] = {"/max_tokens"};

void write_anthropic_tools(json::Writer& out, const RequestInputs& inputs) {
  out.key("tools").begin_array();
  for (const SentSchema& tool : inputs.schemas) {
    write_tool(out.begin_object(), tool, "input_schema");
    if (inputs.route.strict) out.key("strict").boolean(true);
    out.end_object();
  }
  out.end_array();
  out.key("tool_choice").raw(inputs.route.must_call ? R"({"type":"any"})" : R"({"type":"auto"})");
}

void write_anthropic_fields(json::Writer& out, const RequestInputs& inputs) {
  out.key("model").string(inputs.target.model);
  if (!inputs.settings.max_tokens) out.key("max_tokens").integer(default_max_tokens);
  write_sampling(out, inputs.settings, "max_tokens");
  if (inputs.settings.stream) out.key("stream").boolean(true);
  if (!inputs.system.empty()) out.key("system").string(inputs.system);
  if (inputs.route.mode == Mode::tool) write_anthropic_tools(out, inputs);
  if (inputs.route.mode == Mode::native) {
    out.key("output_config").begin_object().key("format").begin_object();
    out.key("type").string("json_schema").key("schema").raw(inputs.schemas[0].schema);
    out.end_object().end_object();
  }
}

void write_anthropic_part(json::Writer& out, const Part& part) {
  if (part.kind == Part::Kind::text) {
    if (text::is_blank_text(part.data)) return;
    out.begin_object().key("type").string("text").key("text").string(part.data).end_object();
    return;
  }
  out.begin_object().key("type").string(part.kind == Part::Kind::image ? "image" : "document");
  out.key("source").begin_object().key("type");
  if (part.url.empty()) {
    out.string("base64").key("media_type").string(part.media_type).key("data").string(part.data);
  } else {
    out.string("url").key("url").string(part.url);
  }
  out.end_object().end_object();
}

void write_anthropic_message(json::Writer& out, const Message& message) {
  out.begin_object().key("role").string(name(message.role)).key("content").begin_array();
  for (const Part& part : message.parts) write_anthropic_part(out, part);
  out.end_array().end_object();
}

bool replay_anthropic(std::vector<std::string>& turns, const Target& /*target*/, const Cursor& body,
                      const Answer& answer, std::string_view result) {
  const std::vector<Cursor> blocks = body["content"].items();
  for (const Cursor& block : blocks) {
    if (block["type"].text() == "tool_use" && !block["input"]->is_object()) return false;
  }
  json::Writer said(turns.emplace_back());
  said.begin_object().key("role").string("assistant").key("content").begin_array();
  for (const Cursor& block : blocks) {
    // The API sends empty text blocks, and refuses them.
    if (block["type"].text() != "text" || block["text"]) said.value(block.value());
  }
  said.end_array().end_object();
  if (answer.tool_calls.empty()) return true;

  json::Writer out(turns.emplace_back());
  out.begin_object().key("role").string("user").key("content").begin_array();
  for (const ToolCall& call : answer.tool_calls) {
    out.begin_object().key("type").string("tool_result").key("tool_use_id").string(call.id);
    out.key("content").string(result).key("is_error").boolean(true).end_object();
  }
  out.end_array().end_object();
  return true;
}

}  // namespace

extern constexpr WireFormat::Modes anthropic_modes{.routes = anthropic_routes,
                                                   .as_written = {Mode::tool, "anthropic-tool"},
                                                   .is_ruled_out = is_forced_while_thinking};

extern constexpr WireFormat::Http anthropic_http{
    .path = anthropic_path, .headers = anthropic_headers, .key_header = {"x-api-key"}};

extern constexpr WireFormat::RequestWriting anthropic_request{
    .turns_field = "messages",
    .system_text = SystemText::in_field,
    .token_cap_pointers = anthropic_token_caps,
    .demands_token_cap = true,
    .fetches_pdfs = true,
    .write_fields = write_anthropic_fields,
    .write_message = write_anthropic_message,
    .replay = replay_anthropic};

}  // namespace holdform::provider
