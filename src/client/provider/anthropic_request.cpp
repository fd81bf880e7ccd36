#include "provider/request_apis.hpp"

#include "text/strings.hpp"

namespace holdform::provider {

namespace {

void write_anthropic_tools(json::Writer& out, const Ask& ask) {
  out.key("tools").begin_array();
  for (const Format& tool : ask.formats) {
    write_tool(out.begin_object(), tool, "input_schema");
    if (ask.route.strict) out.key("strict").boolean(true);
    out.end_object();
  }
  out.end_array();
  out.key("tool_choice").raw(ask.route.must_call ? R"({"type":"any"})" : R"({"type":"auto"})");
}

void write_anthropic_fields(json::Writer& out, const Ask& ask) {
  out.key("model").string(ask.target.model);
  if (!ask.settings.max_tokens) out.key("max_tokens").integer(default_max_tokens);
  write_sampling(out, ask.settings, "max_tokens");
  if (ask.settings.stream) out.key("stream").boolean(true);
  if (!ask.system.empty()) out.key("system").string(ask.system);
  if (ask.route.mode == Mode::tool) write_anthropic_tools(out, ask);
  if (ask.route.mode == Mode::native) {
    out.key("output_config").begin_object().key("format").begin_object();
    out.key("type").string("json_schema").key("schema").raw(ask.formats[0].schema);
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

const RequestWriter anthropic_writer{"messages", write_anthropic_fields, write_anthropic_message,
                                     replay_anthropic};

}  // namespace holdform::provider
