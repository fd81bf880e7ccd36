#include "logs/call.hpp"

#include <algorithm>
#include <utility>

#include "json/writer.hpp"
#include "recover/unambiguous_text.hpp"
#include "text/strings.hpp"
#include "text/utf8.hpp"

namespace holdform::logs {

namespace {

Cursor error_in(const Cursor& reply) {
  return reply["error"].otherwise(reply["status"]);
}

/// Spares nearly every response a second parse. Each reply has a key that ends in one of these,
/// and their first characters are rare enough to be found at the speed of memchr.
bool may_hold_reply(std::string_view text) {
  return text.starts_with('{') &&
         (text::holds(text, "_reason\"") || text::holds(text, "Reason\"") ||
          text::holds(text, "_tokens\"") || text::holds(text, "_text\""));
}

bool is_message(const Cursor& value) {
  return value["role"].text() == "assistant" &&
         (value["content"].exists() || value["tool_calls"] || value["function_call"]);
}

bool is_content_block(const Cursor& value) {
  const std::string_view type = value["type"].text();
  return (type == "text" && value["text"]->is_string() && value->size() <= 3) ||
         (type == "tool_use" && value["input"].exists()) ||
         (type == "thinking" && value["thinking"].exists());
}

/// Whether `text` opens as a reply or a message does, and as no answer of a model would.
bool opens_like_an_envelope(std::string_view text) {
  if (!text.starts_with('{') || text.ends_with('}')) return false;
  std::string head;
  for (const char c : text.substr(0, 48)) {
    if (c != ' ' && c != '\n') head += c;
  }
  return head.starts_with(R"({"id":"chatcmpl-)") || head.starts_with(R"({"id":"resp_)") ||
         head.starts_with(R"({"id":"msg_)") || head.starts_with(R"({"role":"assistant")");
}

}  // namespace

void Call::open(const Cursor& new_record) {
  record = new_record;
  unpacker.clear();
  id = model = finish_reason = shared = reply_ = {};
  requests.clear();
  usage = {};
  is_request_read_ = false;
  reply_id.clear();
  reply_model.clear();
  scopes.clear();
  attempts.clear();
  skip.reset();
  is_journal = false;
}

void Call::take_response(const Cursor& response) {
  const std::string_view text = response->string();
  const Cursor body = may_hold_reply(text) ? unpacker.open(response) : response;
  if (body->is_object() && take_reply(body)) return;
  if (response->is_object() && provider::is_error(response)) return fail(response["error"]);
  if (response->is_object() && response["object"].text() == "chat.completion.chunk") {
    return leave_out(Skip::Kind::unreadable, "this is one chunk of a stream, not a whole reply");
  }
  if (opens_like_an_envelope(text) && !unpacker.open(response)->is_object()) {
    return leave_out(Skip::Kind::clipped, "the logger cut the reply short");
  }
  const bool is_parsed = response->is_container();
  const Cursor judged = is_parsed && recover::has_doubtful_escape(response.written())
                            ? unpacker.parse(provider::text_to_judge(response))
                            : response;
  attempts.push_back({judged.written(), is_parsed});
}

void Call::take_output(const Cursor& output) {
  Cursor value = unpacker.open(output);
  if (value->is_array() && value->size() == 1 && is_message(value.item(0))) value = value.item(0);
  if (!value) return lack_text();
  if (take_reply(value)) return;
  if (is_message(value)) return take_answers({provider::decode_message(value)});

  // Some store a message's content or its tool calls alone.
  const Cursor first = value->is_array() ? value.item(0) : value;
  const bool has_calls = first["type"].text() == "function" && first["function"]["name"];
  if (!has_calls && !(value->is_array() && is_content_block(first))) return take_response(output);
  const std::string list(value.written());
  const std::string message = std::string(has_calls ? "{\"tool_calls\":" : "{\"content\":") +
                              (value->is_array() ? list : "[" + list + "]") + "}";
  take_answers({provider::decode_message(unpacker.parse(message))});
}

bool Call::take_reply(const Cursor& body) {
  const auto* const format = provider::recognise(body);
  if (format == nullptr) return false;
  provider::Reply reply = provider::decode(*format, body);
  reply_id = std::move(reply.id);
  reply_model = std::move(reply.model);
  usage = reply.usage;
  scopes.push_back(body);
  if (reply.answers.empty()) {
    fail(error_in(body));
  } else {
    take_answers(std::move(reply.answers), body);
  }
  return true;
}

void Call::take_answers(std::vector<provider::Answer> answers, const Cursor& reply) {
  if (answers.empty()) return lack_text();
  answers_ = std::move(answers);
  responses_.clear();
  reply_ = reply;
  const provider::Expected asked = request().expected();
  const std::size_t first = attempts.size();
  for (const provider::Answer& answer : answers_) {
    if (provider::why_unanswered(answer)) continue;
    provider::add_responses(answer, asked, responses_);
    attempts.resize(first + responses_.size(), {.finish_reason = answer.finish_reason});
  }
  // Only now will the responses no longer move.
  for (std::size_t index = 0; index < responses_.size(); ++index) {
    const provider::Response& response = responses_[index];
    Attempt& attempt = attempts[first + index];
    attempt = {response.text,         response.tool_call,     response.tool,     response.finish,
               attempt.finish_reason, response.tools_offered, response.discarded};
  }
  if (attempts.empty()) {
    fail(error_in(reply).otherwise(unpacker.parse(json::quoted(answers_[0].finish_reason))));
  }
}

RequestReader& Call::request() {
  if (std::exchange(is_request_read_, true)) return request_;
  request_.clear();
  if (!request_path.empty()) {
    request_.read(at(request_path));
    return request_;
  }
  for (const Cursor& part : requests) request_.read(part);
  request_.search(record);
  // Replies of the Responses API repeat the request's settings.
  if (reply_->node() != record->node()) request_.search(reply_);
  return request_;
}

void Call::fail(const Cursor& error) {
  std::string reason = "the call got no answer";
  if (error)
    reason.append(": ").append(text::first_code_points(provider::error_message(error), 120));
  leave_out(Skip::Kind::provider_error, std::move(reason));
}

void Call::lack_text() {
  leave_out(Skip::Kind::not_recorded, "the logger did not record the response");
}

std::optional<Skip> mark_of_logger(std::string_view text) {
  if (text == "redacted-by-litellm" || text == "[REDACTED]" || text == "<REDACTED>") {
    return Skip{Skip::Kind::not_recorded, "the logger redacted the response"};
  }
  if ((text::holds(text, "_truncated") && text::holds(text, "(litellm_truncated")) ||
      text.starts_with("<truncated due to size exceeding limit>")) {
    return Skip{Skip::Kind::clipped, "the logger clipped the response"};
  }
  return std::nullopt;
}

}  // namespace holdform::logs
