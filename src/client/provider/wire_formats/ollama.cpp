// Ollama's own /api/chat, whose replies are only read from logs. The provider `ollama` is called
// through its Chat Completions address.
#include "provider/reply_fields.hpp"
#include "provider/wire_format.hpp"

namespace holdform::provider {

namespace {

bool is_ollama(const Cursor& body) {
  return body["done"]->is_true() && body["model"] && body["message"]["role"].text() == "assistant";
}

Reply decode_ollama(const Cursor& body) {
  Reply reply{{}, std::string(body["model"].text())};
  reply.usage = {tokens(body["prompt_eval_count"]), tokens(body["eval_count"])};
  if (const Cursor message = body["message"]) {
    reply.answers.emplace_back(decode_message(message)).end_with(body["done_reason"].text());
  }
  return reply;
}

void read_ollama_request(const Cursor& body, RequestFacts& facts) {
  // Its tools are as in Chat Completions.
  const Cursor format = body["format"];
  facts.has_response_format |= body["messages"] && (format->is_object() || format.text() == "json");
}

}  // namespace

extern constexpr WireFormat ollama_format{.reply = {is_ollama, decode_ollama, read_ollama_request}};

}  // namespace holdform::provider
