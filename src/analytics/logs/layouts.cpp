#include "logs/layouts.hpp"

#include <algorithm>

#include "logs/envelope.hpp"
#include "logs/messages.hpp"
#include "logs/name_table.hpp"

namespace holdform::logs {

namespace {

bool is_blank(const Cursor& value) {
  return !value || (value->is_object() && value->size() == 0);
}

/// A record that keeps the text in `response`, and the rest of the reply beside it, as `llm` does.
void read_text_and_reply(Call& call, const Cursor& response) {
  const Cursor reply = call.unpacker.open(first_of(call.record, {"response_json", "raw_response"}));
  if (!response && call.take_reply(reply)) return;
  if (!response && call.unpacker.open(call.record["tool_calls"]).item(0)) {
    return take_messages(call, {call.record});
  }
  if (reply->is_object()) {
    call.scopes.push_back(reply);
    call.finish_reason =
        finish_reason_of(call.record)
            .otherwise(finish_reason_of(reply))
            .otherwise(finish_reason_of(first_of(reply, {"choices", "candidates"}).item(0)));
  }
  read_response(call, response);
}

bool is_named_like_an_output(std::string_view key) {
  static const NameTable<bool> names = {
      {true,
       {"output", "outputs", "response_body", "response_json", "response_data", "raw_response",
        "llm_response", "provider_response", "completion", "result", "reply", "answer", "raw",
        "generation", "prediction", "model_output", "output_text", "response_text"}}};
  return names[key];
}

/// A record of any other tool that holds a whole envelope, or the error that came in its place.
bool read_exchange(Call& call) {
  const Cursor& record = call.record;
  // A bare message may be any turn of a conversation.
  if (!record["role"] && !record["error"] && take_envelope(call, record, Place::anywhere))
    return true;
  if (const Cursor model = first_of(record, {"model_id", "request_model"});
      model && !record["model"]) {
    call.model = model;
  }
  bool has_output = false;
  for (const json::Member member : record->members()) {
    const Cursor stored = record.with(member.value);
    if (!is_named_like_an_output(member.name())) {
      if (stored->is_object() && call.take_reply(stored)) return true;
      continue;
    }
    const Cursor value = call.unpacker.open(stored);
    if (take_envelope(call, value["outputBodyJson"].otherwise(value), Place::anywhere)) {
      if (value["outputBodyJson"]) call.scopes.insert(call.scopes.end(), {value, record["input"]});
      if (!record["id"]) call.id = record["request_id"];
      return true;
    }
    if (value->size() == 1 && value["error"]) {
      call.take_error(value["error"]);
      return true;
    }
    has_output = has_output || !is_blank(value);
  }
  if (has_output) return false;

  const Cursor messages = call.unpacker.open(first_of(record, {"messages", "conversation"}));
  const Cursor last = messages.item(messages->size() - 1);
  const Cursor error = first_of(record, {"error", "error_code", "exception"});
  if (error && (last || call.request().input())) {
    call.take_error(error);
  } else if (speaker_of(last) == Speaker::model) {
    take_messages(call, {last});  // The turns before it may be examples or history.
  } else if (speaker_of(last) != Speaker::nobody) {
    call.leave_out(Skip::Kind::not_recorded, "the conversation does not end with an answer");
  } else {
    return false;
  }
  return true;
}

}  // namespace

// Flattened, or each comparison of a key would be a call.
[[gnu::flatten]] Cursor plain_response(const Cursor& record) {
  json::Value response;
  bool has_text = false;
  for (const json::Member member : record->members()) {
    const std::string_view key = member.name();
    if (key == "response") {
      response = member.value;
      has_text = has_text || !response.string().empty();
    }
    if (key == "call_type" || key == "custom_id" || key == "key" || key == "spans" ||
        key == "response_json" || key == "raw_response") {
      return {};
    }
  }
  return has_text ? record.with(response) : Cursor();
}

bool read_layout(Call& call, const Cursor& plain) {
  if (read_journal(call)) return true;
  if (plain.exists()) {
    call.take_response(plain);
    return true;
  }
  const Cursor response = call.record["response"];
  if (read_batch_result(call) || read_litellm(call) || read_promptfoo(call)) return true;
  if (!response.exists()) {
    if (read_result(call)) return true;
    return call.take_reply(call.record) || read_trace_step(call) || read_exchange(call);
  }
  read_text_and_reply(call, response);
  return true;
}

void read_response(Call& call, const Cursor& response) {
  if (response->is_null()) {
    // Providers send null for an answer that was filtered or never began. Without a finish
    // reason, null may as well be a call that failed.
    if (parse_finish_reason(call.finish_reason.otherwise(finish_reason_of(call.record)).text()) ==
        Finish::unknown) {
      return call.miss_answer();
    }
  } else if (!response->is_string() && !response->is_container()) {
    return call.leave_out(Skip::Kind::unreadable,
                          "expected text or an object as the response, found " +
                              std::string(json::name(response->type())));
  }
  call.take_response(response);
}

bool read_batch_result(Call& call) {
  const Cursor& record = call.record;
  // Vertex AI gives a failed line a status, and an empty response.
  if (record["request"]["contents"] && record["status"] && is_blank(record["response"])) {
    call.take_error(record["status"]);
    return true;
  }
  const Cursor id = record["custom_id"]
                        .otherwise(record["key"])
                        .otherwise(record["metadata"]["key"])
                        .otherwise(record["metadata"]["custom_id"]);
  if (!id) return false;
  const Cursor response = call.unpacker.open(record["response"]);
  const Cursor result = call.unpacker.open(record["result"]);
  if (response["body"].exists() && (response["status_code"] || record["custom_id"])) {
    const Cursor body = call.unpacker.open(response["body"]);
    if (body["object"].text() == "list") {
      call.leave_out(Skip::Kind::not_a_call, {});  // Embeddings.
    } else if (!call.take_reply(body)) {
      call.take_error(body["error"].otherwise(record["error"]).otherwise(response["status_code"]));
    }
  } else if (is_any(result["type"], {"succeeded", "errored", "canceled", "expired"})) {
    if (!call.take_reply(result["message"]))
      call.take_error(result["error"].otherwise(result["type"]));
  } else if (!response && record["error"]) {
    call.take_error(record["error"]);
  } else if (record["id"] || !call.take_reply(response)) {
    return false;
  }
  call.id = id;
  return true;
}

bool read_litellm(Call& call) {
  const Cursor& record = call.record;
  if (!record["call_type"].exists() ||
      !has_any(record, {"startTime", "response_cost", "spend", "model_group"})) {
    return false;
  }
  call.id = record["id"].otherwise(record["request_id"]);
  call.scopes.push_back(call.unpacker.open(record["metadata"]));
  const std::string_view type = record["call_type"].text();
  const auto kinds = {"completion", "responses", "messages", "generate_content", "pass_through"};
  const bool writes_text = std::any_of(kinds.begin(), kinds.end(), [&](const char* kind) {
    return type.find(kind) != std::string_view::npos;
  });
  const Cursor response = call.unpacker.open(record["response"]);
  if (!writes_text && !type.empty()) {
    call.leave_out(Skip::Kind::not_a_call, {});
  } else if (is_any(record["status"], {"failure"})) {
    call.take_error(
        record["error_str"].otherwise(call.at("/metadata/error_information/error_message")));
  } else if (is_blank(response) || response["text"].text() == "redacted-by-litellm") {
    call.lack_text();
  } else {
    call.take_output(record["response"]);
  }
  return true;
}

bool read_promptfoo(Call& call) {
  const Cursor& record = call.record;
  const Cursor response = record["response"];
  const bool marked = has_any(record, {"testIdx", "promptIdx", "gradingResult", "namedScores"}) ||
                      (record["provider"]["id"] && response["output"].exists());
  if (!marked || !record["provider"] || response->is_string()) return false;

  call.model =
      record["provider"]["label"].otherwise(record["provider"]["id"]).otherwise(record["provider"]);
  call.finish_reason = response["finishReason"];
  call.scopes = {record["vars"], record["testCase"]["vars"], record["metadata"]};
  // The record's own "error" also tells of a failed assertion, so it counts only without output.
  const Cursor output = response["output"];
  const Cursor error = response["error"].otherwise(record["error"]);
  if (response["isRefusal"]->is_true()) {
    call.attempts.push_back({output.written(), false, {}, Finish::refusal});
  } else if (output) {
    call.take_output(output);
  } else if (output->is_string() && !response["error"]) {
    call.take_response(output);
  } else if (error) {
    call.take_error(error);
  } else {
    call.lack_text();
  }
  return true;
}

}  // namespace holdform::logs
