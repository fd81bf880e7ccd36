#include "provider/apis.hpp"

namespace holdform::provider {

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

}  // namespace holdform::provider
