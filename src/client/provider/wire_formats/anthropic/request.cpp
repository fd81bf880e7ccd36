// How a request to Anthropic's Messages API is written. reply.cpp describes the API.
#include <span>
#include <vector>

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

void write_anthropic_file(json::Writer& out, const Part& file) {
  out.key("type").string(file.kind == Part::Kind::image ? "image" : "document");
  out.key("source").begin_object().key("type");
  if (file.url.empty()) {
    out.string("base64").key("media_type").string(file.media_type).key("data").string(file.data);
  } else {
    out.string("url").key("url").string(file.url);
  }
  out.end_object();
}

void write_anthropic_parts(json::Writer& out, std::span<const Part> parts) {
  for (const Part& part : parts) {
    if (part.kind != Part::Kind::text) {
      write_anthropic_file(out.begin_object(), part);
    } else if (text::is_blank_text(part.data)) {
      continue;
    } else {
      out.begin_object().key("type").string("text").key("text").string(part.data);
    }
    write_cache_mark(out, part.cache_control);
    out.end_object();
  }
}

void write_anthropic_tools(json::Writer& out, std::span<const SentSchema> tools, bool strict,
                           std::string_view choice) {
  out.key("tools").begin_array();
  for (const SentSchema& tool : tools) {
    write_tool(out.begin_object(), tool, "input_schema");
    if (strict) out.key("strict").boolean(true);
    out.end_object();
  }
  out.end_array().key("tool_choice").begin_object().key("type").string(choice).end_object();
}

void write_anthropic_fields(json::Writer& out, const RequestInputs& inputs) {
  out.key("model").string(inputs.target.model);
  if (!inputs.settings.max_tokens) out.key("max_tokens").integer(default_max_tokens);
  write_sampling(out, inputs.settings, "max_tokens");
  if (inputs.settings.stream) out.key("stream").boolean(true);
  if (!inputs.system_parts.empty()) {
    write_anthropic_parts(out.key("system").begin_array(), inputs.system_parts);
    out.end_array();
  } else if (!inputs.system.empty()) {
    out.key("system").string(inputs.system);
  }
  if (const Route& route = inputs.route; route.mode == Mode::tool) {
    write_anthropic_tools(out, inputs.schemas, route.strict, route.must_call ? "any" : "auto");
  } else if (!inputs.earlier_tools.empty()) {
    write_anthropic_tools(out, inputs.earlier_tools, false, "none");
  }
  if (inputs.route.mode == Mode::native) {
    out.key("output_config").begin_object().key("format").begin_object();
    out.key("type").string("json_schema").key("schema").raw(inputs.schemas[0].schema);
    out.end_object().end_object();
  }
}

void write_anthropic_result(json::Writer& out, const ToolResult& result) {
  out.begin_object().key("type").string("tool_result").key("tool_use_id").string(result.call_id);
  if (has_file(result.parts)) {
    write_anthropic_parts(out.key("content").begin_array(), result.parts);
    out.end_array();
  } else if (!is_blank(result.parts)) {
    out.key("content").string(text_of(result.parts));
  } else if (result.is_error) {
    out.key("content").string("Error");  // The API refuses an error that is empty.
  }
  if (result.is_error) out.key("is_error").boolean(true);
  write_cache_mark(out, result.cache_control);
  out.end_object();
}

void write_anthropic_blocks(json::Writer& out, const Message& message) {
  for (const ToolResult& result : message.results) write_anthropic_result(out, result);
  write_anthropic_parts(out, message.parts);
  for (const EarlierCall& call : message.calls) {
    out.begin_object().key("type").string("tool_use").key("id").string(call.id);
    out.key("name").string(call.name).key("input").raw(call.arguments);
    write_cache_mark(out, call.cache_control);
    out.end_object();
  }
}

void write_anthropic_message(json::Writer& out, const Message& message) {
  out.begin_object().key("role").string(name(message.role)).key("content").begin_array();
  for (const std::string& block : message.original.blocks) out.raw(block);
  if (message.original.blocks.empty()) write_anthropic_blocks(out, message);
  out.end_array().end_object();
}

bool replay_anthropic(std::vector<std::string>& turns, const Target& /*target*/, const Cursor& body,
                      const Answer& /*answer*/) {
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
  return true;
}

}  // namespace

extern constexpr WireFormat::Modes anthropic_modes{.routes = anthropic_routes,
                                                   .as_written = {Mode::tool, "anthropic-tool"},
                                                   .is_ruled_out = is_forced_while_thinking};

extern constexpr WireFormat::Http anthropic_http{
    .path = anthropic_path,
    .headers = anthropic_headers,
    .key_header = {"x-api-key"},
    .browser_header = "anthropic-dangerous-direct-browser-access"};

extern constexpr WireFormat::RequestWriting anthropic_request{
    .turns_field = "messages",
    .system_text = SystemText::in_field,
    .token_cap_pointers = anthropic_token_caps,
    .demands_token_cap = true,
    .fetches_pdfs = true,
    .transcript = {.api = Api::anthropic,
                   .takes_cache_marks = true,
                   .takes_files_in_results = true,
                   .takes_error_flag = true},
    .write_fields = write_anthropic_fields,
    .write_message = write_anthropic_message,
    .replay = replay_anthropic};

}  // namespace holdform::provider
