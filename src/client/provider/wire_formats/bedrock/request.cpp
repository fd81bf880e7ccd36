// How a request to AWS Bedrock's Converse API is written. reply.cpp describes the API, and
// turns.cpp has the last word on the turns that are written here.
#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"
#include "provider/wire_formats/bedrock/turns.hpp"
#include "text/ascii.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

// ---- Modes ----

/// Most models refuse "strict" itself. They get the same schema without it, which is a step that
/// even a fixed tool mode may take.
constexpr Route bedrock_routes[] = {{Mode::native, "anthropic-strict"},
                                    {Mode::tool, "anthropic-strict", true},
                                    {Mode::tool, "anthropic-strict", true, false},
                                    {Mode::tool, "anthropic-strict"},
                                    {Mode::tool, "anthropic-strict", false, false},
                                    {Mode::tool, "anthropic-tool"},
                                    {Mode::tool, "anthropic-tool", false, false},
                                    {Mode::prompt}};

/// Claude cannot be forced to call a tool while it has a thinking budget.
bool forces_a_thinking_model(const Route& route, json::Value extra_body) {
  const auto thinking = extra_body.at("/additionalModelRequestFields/thinking/type");
  return route.mode == Mode::tool && route.must_call && thinking && thinking->string() == "enabled";
}

// ---- Path ----

std::string bedrock_path(const PathInputs& inputs) {
  return "/model/" + as_path_segment(inputs.target.model) +
         (inputs.stream ? "/converse-stream" : "/converse");
}

// ---- Files ----

/// Empty if Converse has no name for it.
std::string_view converse_format_of(const Part& file) {
  if (file.kind == Part::Kind::pdf) return "pdf";
  const std::string_view named = file.media_type.empty() ? file.url : file.media_type;
  const std::string ending = text::lowered(named.substr(named.find_last_of("/.") + 1));
  for (const std::string_view format : {"png", "jpeg", "gif", "webp"}) {
    if (ending == format) return format;
  }
  return ending == "jpg" ? "jpeg" : "";
}

void check_converse_file(const Target& target, const Part& file) {
  if (!file.url.empty() && !file.url.starts_with("s3://")) {
    throw ConfigError(target.label() + " fetches files only from s3://; send the file itself");
  }
  if (converse_format_of(file).empty()) {
    throw ConfigError(target.label() + " takes images only as PNG, JPEG, GIF or WebP");
  }
}

// ---- Blocks ----

void write_cache_point(json::Writer& out, std::string_view cache_control) {
  if (cache_control.empty()) return;
  const auto mark = json::Document::parse(cache_control);
  out.begin_object().key("cachePoint").begin_object().key("type").string("default");
  // Five minutes is the default, and only some models take the field.
  if (mark.root().find("ttl").value_or(json::Value()).string() == "1h") out.key("ttl").string("1h");
  out.end_object().end_object();
}

void write_converse_text(json::Writer& out, std::string_view text) {
  out.begin_object().key("text").string(text).end_object();
}

void write_converse_part(json::Writer& out, const Part& part) {
  if (part.kind == Part::Kind::text) return write_converse_text(out, part.data);
  out.begin_object().key(part.kind == Part::Kind::image ? "image" : "document").begin_object();
  out.key("format").string(converse_format_of(part)).key("source").begin_object();
  if (part.url.empty()) {
    out.key("bytes").string(part.data);
  } else {
    out.key("s3Location").begin_object().key("uri").string(part.url).end_object();
  }
  out.end_object().end_object().end_object();
}

void write_converse_call(json::Writer& out, std::string_view id, std::string_view tool,
                         std::string_view input) {
  out.begin_object().key("toolUse").begin_object().key("toolUseId").string(id);
  out.key("name").string(tool).key("input").raw(input).end_object().end_object();
}

void write_converse_result(json::Writer& out, std::string_view id, std::string_view text,
                           bool is_error) {
  out.begin_object().key("toolResult").begin_object().key("toolUseId").string(id);
  out.key("content").begin_array();
  write_converse_text(out, text::is_blank_text(text) ? "(no output)" : text);
  out.end_array();
  if (is_error) out.key("status").string("error");
  out.end_object().end_object();
}

// ---- Fields ----

constexpr std::string_view bedrock_token_caps[] = {"/inferenceConfig/maxTokens"};

void write_converse_system(json::Writer& out, const RequestInputs& inputs) {
  out.key("system").begin_array();
  if (inputs.system_parts.empty()) write_converse_text(out, inputs.system);
  for (const Part& part : inputs.system_parts) {
    if (text::is_blank_text(part.data)) continue;
    write_converse_text(out, part.data);
    write_cache_point(out, part.cache_control);
  }
  out.end_array();
}

void write_converse_tools(json::Writer& out, std::span<const SentSchema> tools, bool strict,
                          bool must_call) {
  out.key("toolConfig").begin_object().key("tools").begin_array();
  for (const SentSchema& tool : tools) {
    out.begin_object().key("toolSpec").begin_object().key("name").string(tool.name);
    if (!text::is_blank_text(tool.description)) out.key("description").string(tool.description);
    out.key("inputSchema").begin_object().key("json").raw(tool.schema).end_object();
    if (strict) out.key("strict").boolean(true);
    out.end_object().end_object();
  }
  out.end_array();
  // "auto" is the default, and some models refuse the field whatever it says.
  if (must_call) out.key("toolChoice").raw(R"({"any":{}})");
  out.end_object();
}

void write_converse_output(json::Writer& out, const SentSchema& sent) {
  out.key("outputConfig").begin_object().key("textFormat").begin_object();
  out.key("type").string("json_schema").key("structure").begin_object();
  out.key("jsonSchema").begin_object().key("name").string(sent.name);
  out.key("schema").string(sent.schema).end_object().end_object().end_object().end_object();
}

void write_converse_fields(json::Writer& out, const RequestInputs& inputs) {
  if (!text::is_blank_text(inputs.system) && ConverseModel(inputs.target.model).takes_system_text) {
    write_converse_system(out, inputs);
  }
  if (inputs.settings.max_tokens || inputs.settings.temperature) {
    write_sampling(out.key("inferenceConfig").begin_object(), inputs.settings, "maxTokens");
    out.end_object();
  }
  const Route& route = inputs.route;
  if (route.mode == Mode::tool) {
    write_converse_tools(out, inputs.schemas, route.strict, route.must_call);
  } else if (route.mode == Mode::native) {
    write_converse_output(out, inputs.schemas[0]);
    // Turns with calls are refused in a request without tools.
    if (!inputs.earlier_tools.empty())
      write_converse_tools(out, inputs.earlier_tools, false, false);
  }
}

// ---- Turns ----

void write_converse_blocks(json::Writer& out, const Message& message) {
  for (const ToolResult& result : message.results) {
    std::string text;
    std::string_view mark = result.cache_control;
    for (const Part& part : result.parts) {
      add_paragraph(text, part.data);
      if (mark.empty()) mark = part.cache_control;
    }
    write_converse_result(out, result.call_id, text, result.is_error);
    write_cache_point(out, mark);
  }
  for (const Part& part : message.parts) {
    write_converse_part(out, part);
    write_cache_point(out, part.cache_control);
  }
  for (const EarlierCall& call : message.calls) {
    write_converse_call(out, call.id, call.name, call.arguments);
    write_cache_point(out, call.cache_control);
  }
}

void write_converse_message(json::Writer& out, const Message& message) {
  out.begin_object().key("role").string(name(message.role)).key("content").begin_array();
  if (message.original.api == Api::converse) {
    for (const std::string& block : message.original.blocks) out.raw(block);
  } else {
    write_converse_blocks(out, message);
  }
  out.end_array().end_object();
}

bool is_converse_name(std::string_view name, std::string_view marks) {
  return !name.empty() && name.size() <= 64 && std::ranges::all_of(name, [&](char c) {
    return text::is_alnum(c) || marks.find(c) != std::string_view::npos;
  });
}

/// A model can write a call that the API then refuses, such as one to "functions.answer".
bool is_taken_back(const Cursor& call) {
  return call["input"]->is_object() && is_converse_name(call["name"].text(), "_-") &&
         is_converse_name(call["toolUseId"].text(), "_-.:");
}

bool replay_converse(std::vector<std::string>& turns, const Target& /*target*/, const Cursor& body,
                     const Answer& /*answer*/) {
  const std::vector<Cursor> blocks = body["output"]["message"]["content"].items();
  for (const Cursor& block : blocks) {
    if (block["toolUse"] && !is_taken_back(block["toolUse"])) return false;
  }
  json::Writer said(turns.emplace_back());
  said.begin_object().key("role").string("assistant").key("content").begin_array();
  for (const Cursor& block : blocks) {
    // Replies give an ordinary call a "type" that is not among those of a request.
    if (const Cursor call = block["toolUse"]; call && call["type"].text() != "server_tool_use") {
      write_converse_call(said, call["toolUseId"].text(), call["name"].text(),
                          json::to_string(call["input"].value()));
    } else {
      said.value(block.value());
    }
  }
  said.end_array().end_object();
  return true;
}

}  // namespace

extern constexpr WireFormat::Modes bedrock_modes{.routes = bedrock_routes,
                                                 .as_written = {Mode::tool, "anthropic-tool"},
                                                 .is_ruled_out = forces_a_thinking_model};

extern constexpr WireFormat::Http bedrock_http{.path = bedrock_path,
                                               .key_header = bearer_token_header};

extern constexpr WireFormat::RequestWriting bedrock_request{
    .turns_field = "messages",
    .system_text = SystemText::in_field,
    .token_cap_pointers = bedrock_token_caps,
    .fetches_pdfs = true,
    .transcript = {.api = Api::converse, .takes_cache_marks = true, .takes_error_flag = true},
    .write_fields = write_converse_fields,
    .write_message = write_converse_message,
    .replay = replay_converse,
    .join_turns = join_converse_turns,
    .check_file = check_converse_file};

}  // namespace holdform::provider
