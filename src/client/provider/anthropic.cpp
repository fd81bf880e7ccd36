#include "provider/apis.hpp"

namespace holdform::provider {

bool is_anthropic(const Cursor& body) {
  if (!body["content"]->is_array() || !body["stop_reason"].exists()) return false;
  return body["role"].text() == "assistant" || body["type"].text() == "message" ||
         (body["model"] && body["content"].item(0)["type"]);
}

Reply decode_anthropic(const Cursor& body) {
  Reply reply{std::string(body["id"].text()), std::string(body["model"].text())};
  const Cursor usage = body["usage"];
  reply.usage = {tokens(usage["input_tokens"]) + tokens(usage["cache_creation_input_tokens"]) +
                     tokens(usage["cache_read_input_tokens"]),
                 tokens(usage["output_tokens"])};
  if (!body["content"]->is_array()) return reply;

  Answer& answer = reply.answers.emplace_back();
  add_content(body["content"], answer);
  const std::string_view reason = body["stop_reason"].text();
  if (reason == "refusal") {
    const Cursor details = body["stop_details"];
    answer.refusal = details["explanation"].otherwise(details["category"]).text();
  }
  answer.end_with(reason);
  return reply;
}

}  // namespace holdform::provider
