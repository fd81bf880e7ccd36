#include "logs/envelope.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "logs/messages.hpp"
#include "logs/name_table.hpp"
#include "logs/python_repr.hpp"
#include "text/ascii.hpp"
#include "text/strings.hpp"

namespace holdform::logs {

namespace {

constexpr int deepest_envelope = 4;

bool is_by_model(const Cursor& message) {
  // With content switched off, a logger may keep no more than the role and the finish reason.
  const bool is_only_role = message["role"].text() == "assistant" &&
                            message->size() == (message["finish_reason"].exists() ? 2 : 1);
  return is_only_role || speaker_of(message) == Speaker::model;
}

bool is_choice(const Cursor& value) {
  return value["message"]["role"].text() == "assistant" &&
         has_any(value, {"index", "finish_reason"});
}

bool is_stream_event(const Cursor& value) {
  return value["object"].text() == "chat.completion.chunk" ||
         is_any(value["type"], {"message_start", "response.created"}) || value["messageStart"];
}

bool counts_tokens(const Cursor& value) {
  return has_any(value["usage"], {"total_tokens", "input_tokens", "prompt_tokens", "tokens"});
}

/// Whether `value` says how a call ended or what it took, which no model is asked to write.
bool tells_of_a_call(const Cursor& value) {
  static const NameTable<bool> measures = {
      {true,
       {"completion_tokens", "output_tokens", "total_tokens", "generation_token_count",
        "tokens_used", "token_usage", "usage_metadata", "latency_ms", "completion_reason"}}};
  const auto members = value->members();
  return std::any_of(members.begin(), members.end(),
                     [](json::Member member) { return measures[member.name()]; }) ||
         counts_tokens(value) ||
         (value["model"] && has_any(value, {"usage", "tokens", "latency", "duration_ms"})) ||
         parse_finish_reason(finish_reason_of(value).text()) != Finish::unknown;
}

/// For a message that names no role.
bool has_marks_of_a_result(const Cursor& value) {
  return (first_of(value, {"text", "content"})->is_string() || value["tool_calls"]) &&
         (tells_of_a_call(value) || has_any(value, {"additional_kwargs", "tool_calls"}));
}

/// A text beside the facts of its call, as smaller providers and home-made wrappers return it.
bool take_result(Call& call, const Cursor& value) {
  Cursor content;
  for (const auto* key :
       {"generated_text", "output_text", "text", "content", "completion", "generation", "output"}) {
    if (!content.exists() && value[key]->is_string()) content = value[key];
  }
  // Strands Agents keeps the content blocks here.
  const bool has_blocks = value["message"].text().starts_with("[{") && finish_reason_of(value);
  if (has_blocks) content = value["message"];
  if (!content.exists() || !(tells_of_a_call(value) || value["generated_text"].exists()))
    return false;
  call.scopes.push_back(value);
  call.finish_reason = call.finish_reason.otherwise(finish_reason_of(value))
                           .otherwise(value["completion_reason"])
                           .otherwise(finish_reason_of(value["details"]));
  if (has_blocks) {
    take_messages(call, {call.unpacker.object_of({{"content", call.unpacker.open(content)}})});
  } else if (value["tool_calls"]->size() > 0) {
    take_messages(call, {value});
  } else {
    call.take_response(content);
  }
  return true;
}

bool is_failed_exchange(const Cursor& value) {
  const auto status = first_of(value, {"status_code", "status"})->to_integer().value_or(0);
  if (status >= 400 && status < 600 && has_any(value, {"body", "headers"})) return true;
  const Cursor error = value["error"];
  return provider::is_error(value) ||
         (value->size() == 1 && error["message"] && error["code"]->to_integer().value_or(0) >= 400);
}

bool is_list_of_embeddings(const Cursor& value) {
  return value["object"].text() == "list" && value["data"].item(0)["embedding"];
}

/// A model may be asked to write a list of blocks or a call, but is not asked for a provider's id.
bool is_content_at(const Cursor& value, Place place) {
  if (!is_bare_content(value)) return false;
  const Cursor first = value->is_array() ? value.item(0) : value;
  return place == Place::output_of_logger ||
         has_any(first, {"id", "tool_call_id", "signature", "citations", "annotations"}) ||
         (value->size() == 1 && first["text"].text().find('{') != std::string_view::npos);
}

bool take_generations(Call& call, const Cursor& result) {
  std::vector<Cursor> generations;
  for (const Cursor& group : result["generations"].items()) {
    for (const Cursor& each : group->is_array() ? group.items() : std::vector{group}) {
      generations.push_back(each);
    }
  }
  if (generations.empty()) return false;
  const Cursor first = generations.front();
  if (!result["generations"].item(0)->is_array() &&
      !has_any(first, {"generation_info", "message"})) {
    return false;
  }
  // If the SDK raised, as it does at the token cap, the reply is kept here and the text is empty.
  const Cursor message = first["message"]["kwargs"].otherwise(first["message"]);
  if (call.take_reply(call.unpacker.open(message["response_metadata"]["body"]))) return true;
  call.scopes.push_back(result["llm_output"]);
  take_messages(call, generations);
  return true;
}

bool take_list(Call& call, const Cursor& list, Place place) {
  std::vector<Cursor> items = list.items();
  if (items.empty()) return false;
  if (is_stream_event(items.front())) {
    call.leave_out(Skip::Kind::unreadable, "these are the chunks of a stream, not a whole reply");
    return true;
  }
  if (is_content_at(list, place)) {
    call.take_answers({decode_bare_content(list)});
    return true;
  }
  if (items.size() == 1 && call.take_reply(items.front())) return true;
  if (items.size() == 1 && items.front()["generated_text"].exists()) {
    return take_result(call, items.front());
  }
  if (place == Place::output_of_logger && items.size() == 1 &&
      has_marks_of_a_result(items.front())) {
    take_messages(call, items);
    return true;
  }
  if (!std::ranges::all_of(items, is_choice)) {
    if (place == Place::anywhere && (items.size() > 1 || !is_by_model(items.front()))) return false;
    if (speaker_of(items.back()) == Speaker::nobody && !is_by_model(items.back())) return false;
    // In a conversation, the turns before the last were sent to the model.
    if (!std::ranges::all_of(items, is_by_model)) items.erase(items.begin(), items.end() - 1);
    if (!is_by_model(items.back())) items.clear();
  }
  take_messages(call, items);
  return true;
}

bool take_wrapped(Call& call, const Cursor& value, Place place, int depth);

bool take_any(Call& call, const Cursor& value, Place place, int depth) {
  if (value->is_array()) return take_list(call, value, place);
  if (!value->is_object() || depth > deepest_envelope) return false;
  if (call.take_reply(value) || take_generations(call, value)) return true;
  if (is_stream_event(value)) {
    call.leave_out(Skip::Kind::unreadable, "this is one chunk of a stream, not a whole reply");
  } else if (is_failed_exchange(value)) {
    call.take_error(first_of(value, {"error", "body", "status_code", "status"}));
  } else if (is_list_of_embeddings(value)) {
    call.leave_out(Skip::Kind::not_a_call, {});
  } else if (const Cursor choices = call.unpacker.open(value["choices"]);
             is_by_model(choices.item(0)) || choices.item(0)["message"]["content"].exists()) {
    call.scopes.push_back(value);
    take_messages(call, choices.items());
  } else if (is_choice(value) || (place == Place::anywhere ? speaker_of(value) == Speaker::model
                                                           : is_by_model(value))) {
    take_messages(call, {value});
  } else if (is_content_at(value, place)) {
    call.take_answers({decode_bare_content(value)});
  } else if (!take_wrapped(call, value, place, depth)) {
    if (place == Place::output_of_logger && has_marks_of_a_result(value) && !is_hollow(value)) {
      take_messages(call, {value});
    } else if (!take_result(call, value["results"].item(0)["completionReason"]
                                      ? value["results"].item(0)
                                      : value)) {
      if (place == Place::anywhere || !(counts_tokens(value) || finish_reason_of(choices.item(0))))
        return false;
      call.miss_text_in_reply();
    }
  }
  return true;
}

bool take_wrapped(Call& call, const Cursor& value, Place place, int depth) {
  static const NameTable<bool> wrappers = {
      {true,
       {"output", "outputBodyJson", "body", "response", "raw", "raw_response", "result", "data",
        "content", "messages", "replies", "completion", "json", "text"}}};
  const Cursor reason = finish_reason_of(value);
  const bool is_marked =
      place == Place::output_of_logger || reason ||
      has_any(value, {"status_code", "status", "headers", "usage", "parsing_error", "mime_type"});
  for (const json::Member member : value->members()) {
    if (!wrappers[member.name()]) continue;
    const Cursor stored = value.with(member.value);
    // The model's own text may well look like a list of blocks.
    const bool takes_any = is_marked && member.name() != "text";
    if (!takes_any && stored->is_string() && !opens_like_an_envelope(stored.text())) continue;
    const Cursor inner = call.unpacker.open(stored);
    if (!(takes_any ? take_any(call, inner, place, depth + 1) : call.take_reply(inner))) continue;
    call.finish_reason = call.finish_reason.otherwise(reason);
    call.scopes.push_back(value);
    return true;
  }
  return false;
}

/// The first key of a JSON object or a Python dict, or of the first one in a list.
std::string_view opening_key(std::string_view text) {
  const std::string_view head = text.substr(0, 64);
  const auto leads_in = [](char c) {
    return c == '[' || c == '{' || c == ' ' || c == '\r' || c == '\n';
  };
  const auto quote = std::size_t(std::ranges::find_if_not(head, leads_in) - head.begin());
  if (quote == head.size() || (head[quote] != '"' && head[quote] != '\'')) return {};
  return head.substr(quote + 1, head.find(head[quote], quote + 1) - quote - 1);
}

bool opens_messages(std::string_view key) {
  static const NameTable<bool> keys = {{true,
                                        {"id",
                                         "role",
                                         "content",
                                         "type",
                                         "lc",
                                         "parts",
                                         "message",
                                         "choices",
                                         "candidates",
                                         "index",
                                         "finish_reason",
                                         "generations",
                                         "annotations",
                                         "audio",
                                         "citations",
                                         "refusal",
                                         "text",
                                         "tool_calls",
                                         "function",
                                         "model",
                                         "object",
                                         "sdk_http_response",
                                         "ResponseMetadata",
                                         "output",
                                         "error",
                                         "automatic_function_calling_history",
                                         "generated_text",
                                         "status_code",
                                         "arguments"}}};
  return keys[key];
}

/// Whether `text` opens as in ChatCompletion(id=, [TextBlock(citations= or content=.
bool opens_like_an_object_of_an_sdk(std::string_view text) {
  if (text.starts_with('[')) text.remove_prefix(1);
  const auto key = first_keyword_of_repr(text.substr(0, 96));
  return key && opens_messages(*key);
}

}  // namespace

bool take_envelope(Call& call, const Cursor& value, Place place) {
  return take_any(call, value, place, 0);
}

void take_messages(Call& call, const std::vector<Cursor>& messages) {
  std::vector<provider::Answer> answers;
  for (const Cursor& stored : messages) {
    const Cursor message = call.unpacker.open(stored);
    if (is_hollow(message)) continue;
    provider::Answer answer = decode_logged_message(message, call.unpacker);
    if (answer.finish_reason.empty()) answer.end_with(call.finish_reason.text());
    // Langfuse's wrapper for OpenAI drops a refusal, and leaves this.
    const bool has_only_null = message["content"].exists() && message["content"]->is_null() &&
                               answer.tool_calls.empty() && answer.finish == Finish::unknown;
    if (has_only_null) continue;
    answers.push_back(std::move(answer));
    const Cursor inner = message["message"].otherwise(message);
    const Cursor bare = inner["kwargs"].otherwise(inner);
    if (answers.size() > 1) continue;
    for (const Cursor& scope : {bare, bare["response_metadata"], bare["meta"]}) {
      if (scope->is_object()) call.scopes.push_back(scope);
    }
  }
  call.take_answers(std::move(answers));
}

bool may_be_envelope(std::string_view text) {
  if (text.starts_with('"')) return opens_like_an_envelope(text);
  if (!text.starts_with('{') && !text.starts_with('[')) {
    return !text.empty() && text::is_letter(text.front()) && opens_like_an_object_of_an_sdk(text);
  }
  // Each reply has a key that ends in one of these, and their first characters are rare enough to
  // be found at the speed of memchr.
  const std::string_view rest = text.substr(std::min(text.find('_'), text.size()));
  return opens_messages(opening_key(text)) || text::holds(text, "Reason\"") ||
         (!rest.empty() && text::holds_one_of(rest, {"_reason\"", "_tokens\"", "_text\""})) ||
         text.starts_with("{'") || (text.front() == '[' && opens_like_an_object_of_an_sdk(text));
}

bool opens_like_an_envelope(std::string_view text) {
  if (const auto key = first_keyword_of_repr(text.substr(0, 96))) {
    const std::string_view name = text.substr(0, text.find_first_of("(="));
    const auto ends_so = [&](std::string_view end) { return name.ends_with(end); };
    return opens_messages(*key) &&
           (ends_so("Completion") || ends_so("Message") || ends_so("Response"));
  }
  if (text.starts_with('"')) text.remove_prefix(1);  // It was encoded twice.
  std::string head;
  for (const char c : text.substr(0, 48)) {
    if (c != ' ' && c != '\n' && c != '[' && c != '\\') head += c == '\'' ? '"' : c;
  }
  return head.starts_with(R"({"id":"chatcmpl-)") || head.starts_with(R"({"id":"resp_)") ||
         head.starts_with(R"({"id":"msg_)") || head.starts_with(R"({"role":"assistant")") ||
         head.starts_with(R"({"candidates":{"content")") || head.starts_with(R"({"lc":1,)") ||
         head.starts_with(R"({"generations":{"text")") || head.starts_with(R"({"sdk_http_resp)");
}

}  // namespace holdform::logs
