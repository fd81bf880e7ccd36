// How a request to OpenAI's Chat Completions API is written. reply.cpp describes the API.
#include <algorithm>
#include <vector>

#include "provider/cap_field.hpp"
#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"
#include "provider/wire_formats/chat_shared.hpp"
#include "provider/wire_formats/openai_shared.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

// ---- Path and headers ----

std::string chat_path(const PathInputs& inputs) {
  const bool lacks_version = inputs.target.provider->local && inputs.base_path.empty();
  return (lacks_version ? "/v1" : "") + missing_end(inputs.base_path, "/chat/completions");
}

// ---- Request ----

/// The last is that of llama.cpp.
constexpr std::string_view chat_token_caps[] = {"/max_tokens", "/max_completion_tokens",
                                                "/n_predict"};

void write_chat_fields(json::Writer& out, const RequestInputs& inputs) {
  out.key("model").string(inputs.target.model);
  write_sampling(out, inputs.settings,
                 chat_cap_field(*inputs.target.provider, inputs.settings.renames_cap));
  if (inputs.settings.stream) {
    out.key("stream").boolean(true).key("stream_options").raw(R"({"include_usage":true})");
  }
  if (inputs.settings.enforce_limits) out.key("enforce_limits").boolean(true);
  if (inputs.settings.masks_follow_request) out.key("masks_follow_request").boolean(true);
  if (inputs.route.mode == Mode::tool) write_chat_tools(out, inputs);
  if (inputs.route.mode == Mode::json) out.key("response_format").raw(R"({"type":"json_object"})");
  if (inputs.route.mode == Mode::native) {
    out.key("response_format").begin_object().key("type").string("json_schema");
    out.key("json_schema").begin_object().key("name").string(inputs.schemas[0].name);
    out.key("schema").raw(inputs.schemas[0].schema).key("strict").boolean(true);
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
  write_cache_mark(out, part.cache_control);
  out.end_object();
}

void write_chat_call(json::Writer& out, const EarlierCall& call) {
  out.begin_object().key("id").string(call.id).key("type").string("function");
  out.key("function").begin_object().key("name").string(call.name);
  out.key("arguments").string(call.arguments).end_object();
  if (!call.signature.empty()) {
    out.key("extra_content").begin_object().key("google").begin_object();
    out.key("thought_signature").string(call.signature).end_object().end_object();
  }
  write_cache_mark(out, call.cache_control);
  out.end_object();
}

void write_chat_result(json::Writer& out, const ToolResult& result) {
  out.begin_object().key("role").string("tool").key("tool_call_id").string(result.call_id);
  const Part whole{.data = text_of(result.parts), .cache_control = result.cache_control};
  write_openai_content(out.key("content"), {&whole, 1}, write_chat_part);
  out.end_object();
}

void write_chat_turn(json::Writer& out, const Message& message) {
  out.begin_object().key("role").string(name(message.role));
  if (!message.name.empty()) out.key("name").string(message.name);
  if (is_blank(message.parts)) {
    out.key("content").null();
  } else {
    write_openai_content(out.key("content"), message.parts, write_chat_part);
  }
  write_reasoning_fields(out, message);
  if (!message.calls.empty()) {
    out.key("tool_calls").begin_array();
    for (const EarlierCall& call : message.calls) write_chat_call(out, call);
    out.end_array();
  }
  out.end_object();
}

void write_chat_message(json::Writer& out, const Message& message) {
  write_results_apart(out, message, write_chat_result, write_chat_turn);
}

void write_returned_calls(json::Writer& out, const Cursor& calls, const Provider& provider) {
  out.key("tool_calls").begin_array();
  for (const Cursor& call : calls.items()) {
    out.begin_object();
    for (const json::Member member : call->members()) {
      if (text::is_one_of(member.name(), {"id", "type", "function", "custom"})) {
        out.key(member.name()).value(member.value);
      }
    }
    write_returned_fields(out, call.value(), provider);
    out.end_object();
  }
  out.end_array();
}

bool replay_chat(std::vector<std::string>& turns, const Target& target, const Cursor& body,
                 const Answer& answer) {
  // Local servers parse the arguments of earlier calls to fill their chat template.
  const auto is_unusable = [&](const ToolCall& call) {
    return call.id.empty() || (target.provider->local && json::Document().read(call.arguments));
  };
  if (std::any_of(answer.tool_calls.begin(), answer.tool_calls.end(), is_unusable)) return false;

  json::Writer out(turns.emplace_back());
  out.begin_object().key("role").string("assistant");
  const Cursor said = body["choices"].item(0)["message"];
  if (said["content"].exists()) out.key("content").value(said["content"].value());
  write_returned_fields(out, said.value(), *target.provider);
  if (said["tool_calls"]->size() > 0)
    write_returned_calls(out, said["tool_calls"], *target.provider);
  out.end_object();
  return true;
}

}  // namespace

extern constexpr WireFormat::Modes openai_chat_modes{.routes = openai_routes,
                                                     .as_written = openai_routes[0]};

extern constexpr WireFormat::Http openai_chat_http{.path = chat_path,
                                                   .key_header = bearer_token_header};

extern constexpr WireFormat::RequestWriting openai_chat_request{
    .turns_field = "messages",
    .system_text = SystemText::in_turns,
    .token_cap_pointers = chat_token_caps,
    .transcript = {.api = Api::chat, .takes_names = true, .takes_any_arguments = true},
    .write_fields = write_chat_fields,
    .write_message = write_chat_message,
    .replay = replay_chat,
    .extend_turn = extend_chat_turn};

}  // namespace holdform::provider
