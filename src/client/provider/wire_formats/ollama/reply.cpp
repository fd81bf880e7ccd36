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

// ---- Reply ----

bool is_ollama(const Cursor& body) {
  return body["done"]->is_boolean() && body["model"] &&
         body["message"]["role"].text() == "assistant";
}

Reply decode_ollama(const Cursor& body) {
  Reply reply{{}, std::string(body["model"].text())};
  reply.usage = {tokens(body["prompt_eval_count"]), tokens(body["eval_count"]),
                 tokens(body["prompt_eval_cached_count"])};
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

// Defined in request.cpp.
extern const WireFormat::Modes ollama_modes;
extern const WireFormat::Http ollama_http;
extern const WireFormat::RequestWriting ollama_request;

extern constexpr WireFormat ollama_format{
    .modes = ollama_modes,
    .http = ollama_http,
    .request = ollama_request,
    .stream = {make_line_reader, make_builder<OllamaReplyBuilder>},
    .reply = {is_ollama, decode_ollama, read_ollama_request},
    .errors = {.server_phrases = ollama_server_phrases, .request_phrases = ollama_phrases},
    .vision = {ask_ollama_about_model, is_ollama_model_blind}};

}  // namespace holdform::provider
