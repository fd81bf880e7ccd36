#include "diagnose/forcing.hpp"
#include "provider/apis.hpp"

namespace holdform::provider {

bool is_openai_chat(const Cursor& body) {
  const Cursor choices = body["choices"];
  if (!choices->is_array()) return false;
  const std::string_view kind = body["object"].text();
  if (kind == "chat.completion" || kind == "text_completion") return true;
  const Cursor first = choices.item(0);
  const Cursor message = first["message"];
  const bool has_reason = first["finish_reason"].exists();
  if (message["role"].text() == "assistant") return has_reason || body["model"] || body["usage"];
  return has_reason && (message["content"].exists() || message["tool_calls"].exists());
}

Reply decode_openai_chat(const Cursor& body) {
  Reply reply{std::string(body["id"].text()), std::string(body["model"].text())};
  reply.usage = {tokens(body["usage"]["prompt_tokens"]),
                 tokens(body["usage"]["completion_tokens"])};
  for (const Cursor& choice : body["choices"].items()) {
    Answer& answer = reply.answers.emplace_back(decode_message(choice["message"]));
    if (!choice["message"]) answer.text = choice["text"].text();
    answer.end_with(choice["finish_reason"].text());
    answer.forced = diagnosis::read_forced(body["holdform_forced"].value());
  }
  return reply;
}

}  // namespace holdform::provider
