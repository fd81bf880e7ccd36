// Ollama's own /api/chat. Its Chat Completions address cannot be used: there, a prompt that is
// longer than the context loses its start in silence, and the model answers all the same.
//
// Each request turns `truncate` and `shift` off, so that such a prompt is an error, and an answer
// that fills the context ends with "length". The exchange then asks for a larger context. A stream
// has one JSON object on each line, and only the last is `done`.
#include <algorithm>
#include <utility>
#include <vector>

#include "provider/object_builder.hpp"
#include "provider/reply_fields.hpp"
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

void write_ollama_message(json::Writer& out, const Message& message) {
  out.begin_object().key("role").string(name(message.role));
  if (!is_only_text(message)) {
    out.key("images").begin_array();
    for (const Part& part : message.parts) {
      if (part.kind == Part::Kind::image) out.string(part.data);
    }
    out.end_array();
  }
  out.key("content").string(text_of(message)).end_object();
}

bool replay_ollama(std::vector<std::string>& turns, const Target& /*target*/, const Cursor& body,
                   const Answer& answer, std::string_view result) {
  turns.push_back(json::to_string(body["message"].value()));
  for (const ToolCall& call : answer.tool_calls) {
    json::Writer turn(turns.emplace_back());
    turn.begin_object().key("role").string("tool").key("tool_name").string(call.name);
    if (!call.id.empty()) turn.key("tool_call_id").string(call.id);
    turn.key("content").string(result).end_object();
  }
  return true;
}

// ---- Reply ----

bool is_ollama(const Cursor& body) {
  return body["done"]->is_boolean() && body["model"] &&
         body["message"]["role"].text() == "assistant";
}

Reply decode_ollama(const Cursor& body) {
  Reply reply{{}, std::string(body["model"].text())};
  reply.usage = {tokens(body["prompt_eval_count"]), tokens(body["eval_count"])};
  if (const Cursor message = body["message"]) {
    Answer& answer = reply.answers.emplace_back(decode_message(message));
    answer.end_with(body["done_reason"].text());
    // Ollama gives up on a model that repeats one token, and says so in no other way.
    if (!body["done"]->is_true()) answer.finish = Finish::aborted;
  }
  return reply;
}

void read_ollama_request(const Cursor& body, RequestFacts& facts) {
  // Its tools are as in Chat Completions.
  const Cursor format = body["format"];
  facts.has_response_format |= body["messages"] && (format->is_object() || format.text() == "json");
}

// ---- Stream ----

class OllamaReplyBuilder final : public ReplyBuilder {
 public:
  bool add(std::string_view /*type*/, const Cursor& event) override {
    envelope_.merge(event, "message");
    const Cursor piece = event["message"];
    text += piece["content"].text();
    reasoning += reasoning_in(piece);
    if (piece["thinking"]) message_.append_text("thinking", piece["thinking"].text());
    // A call always comes whole.
    for (const Cursor& call : piece["tool_calls"].items()) {
      message_.append_item("tool_calls", call.written());
      if (!tool.empty()) continue;
      tool = call["function"]["name"].text();
      arguments = call["function"]["arguments"].written();
    }
    is_over = event["done"]->is_true();
    return true;
  }

  [[nodiscard]] bool is_whole() const override { return is_over; }

  [[nodiscard]] std::string body() const override {
    ObjectBuilder message = message_;
    message.append_text("role", "assistant");
    message.append_text("content", text);
    ObjectBuilder whole = envelope_;
    whole.set_json("message", message.to_json());
    return whole.to_json();
  }

 private:
  ObjectBuilder envelope_;
  ObjectBuilder message_;
};

// ---- Vision ----

Request ask_ollama_about_model(const Target& target) {
  constexpr std::string_view chat = "/chat";
  std::string url = target.url;
  url.replace(url.rfind(chat, url.find('?')), chat.size(), "/show");
  return {std::move(url), target.headers, R"({"model":)" + json::quoted(target.model) + "}"};
}

bool is_ollama_model_blind(const Cursor& body) {
  const auto abilities = body["capabilities"].items();
  return !abilities.empty() &&
         std::ranges::find(abilities, "vision", &Cursor::text) == abilities.end();
}

// ---- Errors ----

/// No wait finds the memory for a model or a context that is too large.
constexpr ErrorSign ollama_server_phrases[] = {
    {FailureKind::other, "requires more system memory|missing data required for image input"}};

/// Ollama reads a tool's schema into types of its own, which cannot hold every schema.
constexpr RequestPhrases ollama_phrases{.points_into_schema =
                                            "cannot unmarshal*tools.function.parameters"};

}  // namespace

extern constexpr WireFormat ollama_format{
    .modes = {.routes = ollama_routes, .as_written = ollama_routes[0]},
    .http = {.path = ollama_path,
             .dropped_endings = ollama_dropped_endings,
             .key_header = bearer_token_header},
    .request = {.turns_field = "messages",
                .system_text = SystemText::in_turns,
                .token_cap_pointers = ollama_token_caps,
                .takes_only_image_bytes = true,
                .context_pointer = "/options/num_ctx",
                .write_fields = write_ollama_fields,
                .write_message = write_ollama_message,
                .replay = replay_ollama,
                .extend_turn = extend_chat_turn},
    .stream = {make_line_reader, make_builder<OllamaReplyBuilder>},
    .reply = {is_ollama, decode_ollama, read_ollama_request},
    .errors = {.server_phrases = ollama_server_phrases, .request_phrases = ollama_phrases},
    .vision = {ask_ollama_about_model, is_ollama_model_blind}};

}  // namespace holdform::provider
