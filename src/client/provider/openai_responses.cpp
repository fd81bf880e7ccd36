#include "provider/apis.hpp"

namespace holdform::provider {

bool is_openai_responses(const Cursor& body) {
  return body["output"]->is_array() &&
         (body["object"].text() == "response" ||
          (body["id"].text().starts_with("resp_") && body["status"] && body["model"]));
}

Reply decode_openai_responses(const Cursor& body) {
  Reply reply{std::string(body["id"].text()), std::string(body["model"].text())};
  reply.usage = {tokens(body["usage"]["input_tokens"]), tokens(body["usage"]["output_tokens"])};
  if (!body["output"]->is_array()) return reply;

  Answer& answer = reply.answers.emplace_back();
  for (const Cursor& item : body["output"].items()) {
    const std::string_view type = item["type"].text();
    if (type == "message" && item["phase"].text() != "commentary") {
      add_content(item["content"], answer);
    } else if (type == "function_call" || type == "custom_tool_call") {
      add_call(item["call_id"], item["name"], item["arguments"].otherwise(item["input"]), answer);
    }
  }
  answer.end_with(body["incomplete_details"]["reason"].otherwise(body["status"]).text());
  // The list of reasons grows, and each means that the answer is not whole.
  if (answer.finish == Finish::unknown && body["status"].text() == "incomplete") {
    answer.finish = Finish::length;
  }
  return reply;
}

}  // namespace holdform::provider
