#include "logs/call.hpp"

#include <algorithm>
#include <utility>

#include "json/writer.hpp"
#include "logs/dotted_keys.hpp"
#include "logs/envelope.hpp"
#include "provider/error_answer.hpp"
#include "recover/unambiguous_text.hpp"
#include "text/ascii.hpp"
#include "text/strings.hpp"
#include "text/utf8.hpp"

namespace holdform::logs {

namespace {

Cursor error_in(const Cursor& reply) {
  return reply["error"].otherwise(reply["status"]);
}

}  // namespace

void Call::open(const Cursor& new_record) {
  record = new_record;
  unpacker.clear();
  id = model = finish_reason = shared = parent = attributes = reply_ = {};
  step = Step::none;
  is_otlp = false;
  requests.clear();
  usage = {};
  is_request_read_ = false;
  reply_id.clear();
  reply_model.clear();
  scopes.clear();
  attempts.clear();
  skip.reset();
  is_journal = is_result = is_outcome_only = false;
  run.reset();
}

Cursor Call::find_elsewhere(std::string_view path) {
  if (scopes.empty() && !shared && !text::holds(path, ".")) return {};
  // A span's attributes may be a list or columns, and are named as if they were an object.
  for (const std::string_view prefix : {"/attributes/", "attributes."}) {
    if (!attributes || !path.starts_with(prefix)) continue;
    return find_in(attributes, path.substr(prefix.size() - (prefix.front() == '/' ? 1 : 0)));
  }
  for (const Cursor& scope : scopes) {
    if (const Cursor value = find_in(scope, path)) return value;
  }
  if (text::holds(path, ".")) {
    if (const Cursor nested = find_in(record, path)) return nested;
  }
  return shared ? find_in(shared, path) : Cursor();
}

Cursor Call::find_in(const Cursor& owner, std::string_view path) {
  const bool is_dotted = !path.starts_with('/') && path.find('.') != std::string_view::npos;
  return is_dotted ? at_dotted(owner, path, unpacker) : unpacker.follow(owner, path);
}

void Call::take_response(const Cursor& response) {
  const std::string_view text = response->string();
  if (response->is_container() || may_be_envelope(text)) {
    const Cursor body = unpacker.open(response);
    if (take_envelope(*this, body, Place::anywhere)) return;
    if (opens_like_an_envelope(text) && !body->is_container() && !text.ends_with('}')) {
      return leave_out(Skip::Kind::clipped, "the logger cut the reply short");
    }
    if (opens_like_an_envelope(text) && text::is_letter(text.front())) {
      return leave_out(Skip::Kind::unreadable,
                       "this is how Python prints an object of an SDK; log its JSON instead");
    }
  }
  const bool is_parsed = response->is_container();
  const Cursor judged = is_parsed && recover::has_doubtful_escape(response.written())
                            ? unpacker.parse(provider::text_to_judge(response))
                            : response;
  attempts.push_back({judged.written(), is_parsed});
}

void Call::take_output(const Cursor& output) {
  const Cursor value = unpacker.open(output);
  if (!value) return lack_text();
  if (!take_envelope(*this, value, Place::output_of_logger)) take_response(output);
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
    attempt = {response.text,      response.tool_call,      response.tool,
               response.finish,    attempt.finish_reason,   response.tools_offered,
               response.discarded, response.reasoning_loops};
  }
  if (attempts.empty()) {
    fail(error_in(reply).otherwise(unpacker.parse(json::quoted(answers_[0].finish_reason))));
  }
}

RequestReader& Call::request() {
  if (std::exchange(is_request_read_, true)) return request_;
  request_.clear();
  if (!request_path.empty()) {
    request_.read(at(request_path).otherwise(find_elsewhere(request_path)));
    return request_;
  }
  for (const Cursor& part : requests) request_.read(part);
  request_.search(record);
  // Replies of the Responses API repeat the request's settings.
  if (reply_->node() != record->node()) request_.search(reply_);
  return request_;
}

void Call::take_error(const Cursor& error) {
  // An exception's message has the body after some words, as JSON or as Python prints it.
  const std::string_view words = error->string();
  const std::size_t start = words.find('{');
  const Cursor body = start == std::string_view::npos
                          ? error
                          : unpacker.open(unpacker.parse(json::quoted(words.substr(start))));
  auto answer = provider::answer_in_error(body["error"].otherwise(body));
  if (!answer) return fail(error);
  attempts.clear();
  skip.reset();
  take_answers({std::move(*answer)});
}

void Call::fail(const Cursor& error) {
  std::string reason = "the call got no answer";
  if (error)
    reason.append(": ").append(text::first_code_points(provider::error_message(error), 120));
  leave_out(Skip::Kind::provider_error, std::move(reason));
}

void Call::miss_text_in_reply() {
  leave_out(Skip::Kind::unreadable,
            "the reply is cut off or of an unknown kind; --field response= says where its text is");
}

void Call::lack_text() {
  leave_out(Skip::Kind::not_recorded, "the logger did not record the response");
}

std::optional<Skip> mark_of_logger(std::string_view text) {
  if ((text.find("_truncated") != std::string_view::npos &&
       text::holds(text, "(litellm_truncated")) ||
      (text.starts_with('<') && text.starts_with("<truncated due to size exceeding limit>"))) {
    return Skip{Skip::Kind::clipped, "the logger clipped the response"};
  }
  if (text.starts_with('{') || text.starts_with('`')) return std::nullopt;  // As most answers do.
  if (text == "redacted-by-litellm" || text == "[REDACTED]" || text == "<REDACTED>") {
    return Skip{Skip::Kind::not_recorded, "the logger redacted the response"};
  }
  // This is how the SDKs of OpenAI and Anthropic print an exception.
  if (text.starts_with("Error code: ") && text.size() > 18 && text.substr(15, 3) == " - ") {
    return Skip{Skip::Kind::provider_error, "the call got no answer: " + std::string(text, 0, 15)};
  }
  if ((text.starts_with("data: {") || text.starts_with("event: ")) &&
      text::holds_one_of(
          text, {"chat.completion.chunk", "message_start", "response.created", "\"candidates\""})) {
    return Skip{Skip::Kind::unreadable, "these are the chunks of a stream, not a whole reply"};
  }
  if (text.starts_with("b'{")) {
    return Skip{Skip::Kind::unreadable, "this is how Python prints bytes; log their text instead"};
  }
  return std::nullopt;
}

}  // namespace holdform::logs
