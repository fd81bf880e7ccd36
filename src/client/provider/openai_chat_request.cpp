#include <algorithm>

#include "provider/request_apis.hpp"

namespace holdform::provider {

namespace {

void write_chat_tools(json::Writer& out, const Ask& ask) {
  out.key("tools").begin_array();
  for (const Format& tool : ask.formats) {
    out.begin_object().key("type").string("function").key("function").begin_object();
    write_tool(out, tool, "parameters");
    if (ask.route.strict) out.key("strict").boolean(true);
    out.end_object().end_object();
  }
  out.end_array();
  // llama.cpp reads a choice that names the tool as "auto".
  if (ask.route.must_call) out.key("tool_choice").string("required");
}

void write_chat_fields(json::Writer& out, const Ask& ask) {
  out.key("model").string(ask.target.model);
  write_sampling(out, ask.settings,
                 ask.target.provider->local ? "max_tokens" : "max_completion_tokens");
  if (ask.settings.stream) {
    out.key("stream").boolean(true).key("stream_options").raw(R"({"include_usage":true})");
  }
  if (ask.route.mode == Mode::tool) write_chat_tools(out, ask);
  if (ask.route.mode == Mode::json) out.key("response_format").raw(R"({"type":"json_object"})");
  if (ask.route.mode == Mode::native) {
    out.key("response_format").begin_object().key("type").string("json_schema");
    out.key("json_schema").begin_object().key("name").string(ask.formats[0].name);
    out.key("schema").raw(ask.formats[0].schema).key("strict").boolean(true);
    out.end_object().end_object();
  }
}

void write_chat_part(json::Writer& out, const Part& part) {
  out.begin_object().key("type");
  if (part.kind == Part::Kind::text) {
    out.string("text").key("text").string(part.data);
  } else if (part.kind == Part::Kind::image) {
    out.string("image_url").key("image_url").begin_object().key("url").string(url_of(part));
    if (!part.detail.empty()) out.key("detail").string(part.detail);
    out.end_object();
  } else {
    out.string("file").key("file").begin_object().key("filename").string(file_name_of(part));
    out.key("file_data").string(url_of(part)).end_object();
  }
  out.end_object();
}

void write_chat_message(json::Writer& out, const Message& message) {
  write_openai_message(out, message, write_chat_part);
}

bool replay_chat(std::vector<std::string>& turns, const Target& target, const Cursor& body,
                 const Answer& answer, std::string_view result) {
  // Local servers parse the arguments of earlier calls to fill their chat template.
  const auto is_unusable = [&](const ToolCall& call) {
    return call.id.empty() || (target.provider->local && json::Document().read(call.arguments));
  };
  if (std::any_of(answer.tool_calls.begin(), answer.tool_calls.end(), is_unusable)) return false;

  json::Writer out(turns.emplace_back());
  out.begin_object().key("role").string("assistant");
  for (const json::Member member : body["choices"].item(0)["message"]->members()) {
    // Replies hold nulls and empty lists that a request may not.
    const bool empty = member.value.is_array() ? member.value.size() == 0 : member.value.is_null();
    if (member.name() == "content" ||
        (!empty && member.name() != "role" && member.name() != "annotations")) {
      out.key(member.name()).value(member.value);
    }
  }
  out.end_object();
  for (const ToolCall& call : answer.tool_calls) {
    json::Writer turn(turns.emplace_back());
    turn.begin_object().key("role").string("tool").key("tool_call_id").string(call.id);
    turn.key("content").string(result).end_object();
  }
  return true;
}

}  // namespace

// Both kinds of turn end with their `content`. It may hold megabytes of files, and is not parsed.
void extend_chat_turn(std::string& turn, std::string_view paragraph) {
  const bool has_parts = turn.ends_with("]}");
  turn.resize(turn.size() - 2);
  if (has_parts) {
    turn.append(R"(,{"type":"text","text":)").append(json::quoted(paragraph)).append("}]}");
  } else {
    turn.append("\\n\\n").append(json::quoted(paragraph), 1).append("}");
  }
}

const RequestWriter openai_chat_writer{"messages", write_chat_fields, write_chat_message,
                                       replay_chat};

}  // namespace holdform::provider
