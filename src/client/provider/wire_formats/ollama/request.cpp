// How a request to Ollama's own API is written. reply.cpp describes the API.
#include <utility>
#include <vector>

#include "provider/object_builder.hpp"
#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"
#include "provider/wire_formats/chat_shared.hpp"

namespace holdform::provider {

namespace {

/// Ollama cannot be made to call a tool.
constexpr Route ollama_routes[] = {{Mode::native, "llamacpp"},
                                   {Mode::tool, "llamacpp", false, false},
                                   {Mode::json},
                                   {Mode::prompt}};

// ---- Path and headers ----

constexpr std::string_view ollama_dropped_endings[] = {"/chat/completions", "/v1"};

std::string ollama_path(const PathInputs& inputs) {
  return inputs.base_path.ends_with("/api") ? "/chat" : missing_end(inputs.base_path, "/api/chat");
}

// ---- Request ----

constexpr std::string_view ollama_token_caps[] = {"/options/num_predict"};

/// Fields of Chat Completions, and the options that they stand for. In a user's extra body, Ollama
/// would pass over them in silence.
constexpr std::pair<std::string_view, std::string_view> ollama_option_names[] = {
    {"max_tokens", "num_predict"},
    {"temperature", "temperature"},
    {"top_p", "top_p"},
    {"seed", "seed"},
    {"stop", "stop"},
    {"frequency_penalty", "frequency_penalty"},
    {"presence_penalty", "presence_penalty"}};

std::string ollama_options(const Settings& settings) {
  std::string own;
  json::Writer out(own);
  write_sampling(out.begin_object(), settings, "num_predict");
  if (settings.context > 0) out.key("num_ctx").integer(settings.context);
  out.end_object();

  ObjectBuilder options;
  options.merge({json::Document::parse(own).root(), own});
  for (const auto& [field, option] : ollama_option_names) {
    const json::Value given = settings.extra_body.find(field).value_or(json::Value());
    if (given.is_null()) continue;
    const std::string written = json::to_string(given);
    options.set_json(option, field == "stop" && given.is_string() ? "[" + written + "]" : written);
  }
  return options.to_json();
}

void write_ollama_fields(json::Writer& out, const RequestInputs& inputs) {
  out.key("model").string(inputs.target.model).key("stream").boolean(inputs.settings.stream);
  out.key("truncate").boolean(false).key("shift").boolean(false);
  out.key("options").raw(ollama_options(inputs.settings));
  if (const auto effort = inputs.settings.extra_body.find("reasoning_effort")) {
    effort->string() == "none" ? out.key("think").boolean(false) : out.key("think").value(*effort);
  }
  if (inputs.route.mode == Mode::native) out.key("format").raw(inputs.schemas[0].schema);
  if (inputs.route.mode == Mode::tool) write_chat_tools(out, inputs);
  if (inputs.route.mode == Mode::json) out.key("format").string("json");
}

void write_ollama_result(json::Writer& out, const ToolResult& result) {
  out.begin_object().key("role").string("tool").key("tool_name").string(result.tool);
  if (!result.call_id.empty()) out.key("tool_call_id").string(result.call_id);
  out.key("content").string(text_of(result.parts)).end_object();
}

void write_ollama_turn(json::Writer& out, const Message& message) {
  out.begin_object().key("role").string(name(message.role));
  if (has_file(message.parts)) {
    out.key("images").begin_array();
    for (const Part& part : message.parts) {
      if (part.kind == Part::Kind::image) out.string(part.data);
    }
    out.end_array();
  }
  write_reasoning_fields(out, message);
  if (!message.calls.empty()) {
    out.key("tool_calls").begin_array();
    for (const EarlierCall& call : message.calls) {
      out.begin_object().key("id").string(call.id).key("function").begin_object();
      out.key("name").string(call.name).key("arguments").raw(call.arguments);
      out.end_object().end_object();
    }
    out.end_array();
  }
  out.key("content").string(text_of(message)).end_object();
}

void write_ollama_message(json::Writer& out, const Message& message) {
  write_results_apart(out, message, write_ollama_result, write_ollama_turn);
}

bool replay_ollama(std::vector<std::string>& turns, const Target& /*target*/, const Cursor& body,
                   const Answer& /*answer*/) {
  turns.push_back(json::to_string(body["message"].value()));
  return true;
}

}  // namespace

extern constexpr WireFormat::Modes ollama_modes{.routes = ollama_routes,
                                                .as_written = ollama_routes[0]};

extern constexpr WireFormat::Http ollama_http{.path = ollama_path,
                                              .dropped_endings = ollama_dropped_endings,
                                              .key_header = bearer_token_header};

extern constexpr WireFormat::RequestWriting ollama_request{.turns_field = "messages",
                                                           .system_text = SystemText::in_turns,
                                                           .token_cap_pointers = ollama_token_caps,
                                                           .takes_only_image_bytes = true,
                                                           .context_pointer = "/options/num_ctx",
                                                           .transcript = {.api = Api::chat},
                                                           .write_fields = write_ollama_fields,
                                                           .write_message = write_ollama_message,
                                                           .replay = replay_ollama,
                                                           .extend_turn = extend_chat_turn};

}  // namespace holdform::provider
