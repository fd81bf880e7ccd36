#include "provider/apis.hpp"

namespace holdform::provider {

namespace {

Answer decode_candidate(const Cursor& candidate) {
  Answer answer;
  for (const Cursor& part : candidate["content"]["parts"].items()) {
    if (part["thought"]->is_true()) continue;
    answer.text += part["text"].text();
    if (const Cursor call = part["functionCall"]) {
      add_call(call["id"], call["name"], call["args"], answer);
      // Gemini leaves an empty object out.
      if (!call["args"]) answer.tool_calls.back().arguments = "{}";
    }
  }
  answer.end_with(candidate["finishReason"].text());
  if (answer.finish == Finish::refusal) answer.refusal = candidate["finishMessage"].text();
  return answer;
}

}  // namespace

bool is_gemini(const Cursor& body) {
  if (body["promptFeedback"]["blockReason"]) return true;
  const Cursor first = body["candidates"].item(0);
  if (first["content"]["parts"]->is_array() && first["content"]["role"].text() == "model") {
    return true;
  }
  return first["finishReason"] && (first["content"]->is_object() || first["safetyRatings"] ||
                                   body["usageMetadata"] || body["modelVersion"]);
}

Reply decode_gemini(const Cursor& body) {
  Reply reply{std::string(body["responseId"].text()), std::string(body["modelVersion"].text())};
  const Cursor usage = body["usageMetadata"];
  reply.usage = {tokens(usage["promptTokenCount"]),
                 tokens(usage["candidatesTokenCount"]) + tokens(usage["thoughtsTokenCount"])};
  for (const Cursor& candidate : body["candidates"].items()) {
    reply.answers.push_back(decode_candidate(candidate));
  }
  const Cursor feedback = body["promptFeedback"];
  if (reply.answers.empty() && feedback["blockReason"]) {
    Answer& blocked = reply.answers.emplace_back();
    blocked.refusal = feedback["blockReasonMessage"].otherwise(feedback["blockReason"]).text();
    blocked.end_with(feedback["blockReason"].text());
  }
  return reply;
}

}  // namespace holdform::provider
