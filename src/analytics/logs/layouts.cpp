#include "logs/layouts.hpp"

#include <algorithm>

#include "logs/messages.hpp"

namespace holdform::logs {

namespace {

bool is_blank(const Cursor& value) {
  return !value || (value->is_object() && value->size() == 0);
}

std::vector<provider::Answer> decode_generations(const Cursor& generations, Unpacker& unpacker) {
  std::vector<provider::Answer> answers;
  for (const Cursor& group : generations.items()) {
    for (const Cursor& generation : group->is_array() ? group.items() : std::vector{group}) {
      answers.push_back(decode_logged_message(generation, unpacker));
    }
  }
  return answers;
}

}  // namespace

bool read_layout(Call& call) {
  if (read_journal(call)) return true;
  const Cursor response = call.record["response"];
  // Nearly every record holds text, and then only a table's cell can hide another layout.
  const bool is_plain = !response->string().empty() && !call.record->find("call_type") &&
                        !call.record->find("custom_id") && !call.record->find("key");
  if (!is_plain && (read_batch_result(call) || read_litellm(call) || read_promptfoo(call))) {
    return true;
  }
  if (!response.exists()) {
    return call.take_reply(call.record) || read_langsmith(call) || read_langfuse(call) ||
           read_span(call);
  }
  read_response(call, response);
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
    call.fail(record["status"]);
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
      call.fail(body["error"].otherwise(record["error"]).otherwise(response["status_code"]));
    }
  } else if (is_any(result["type"], {"succeeded", "errored", "canceled", "expired"})) {
    if (!call.take_reply(result["message"])) call.fail(result["error"].otherwise(result["type"]));
  } else if (!response && record["error"]) {
    call.fail(record["error"]);
  } else if (record["id"] || !call.take_reply(response)) {
    return false;
  }
  call.id = id;
  return true;
}

bool read_langfuse(Call& call) {
  const Cursor& record = call.record;
  const Cursor type = record["type"];
  const bool is_generation =
      is_any(type, {"generation"}) || (!type && record["provided_model_name"]);
  const bool is_other = is_any(type, {"span", "event", "agent", "tool", "chain", "retriever",
                                      "evaluator", "embedding", "guardrail"}) &&
                        has_any(record, {"trace_id", "start_time", "output"});
  if (!is_generation && !is_other) return false;

  call.model = record["provided_model_name"];
  call.finish_reason = finish_reason_of(call.unpacker.open(record["metadata"]));
  call.scopes.push_back(call.unpacker.open(record["metadata"]));
  const Cursor output = call.unpacker.open(record["output"]);
  const bool has_only_null = output["role"] && output["content"].exists() &&
                             output["content"]->is_null() && !output["tool_calls"] &&
                             !output["function_call"] && !output["refusal"];
  if (is_other) {
    call.leave_out(Skip::Kind::not_a_call, {});
  } else if (!output && is_any(record["level"], {"error"})) {
    call.fail(record["status_message"]);
  } else if (has_only_null && !call.finish_reason) {
    call.lack_text();  // The OpenAI wrapper drops a refusal.
  } else {
    call.take_output(record["output"]);
  }
  return true;
}

bool read_langsmith(Call& call) {
  const Cursor type = call.record["run_type"];
  if (!type || !has_any(call.record, {"outputs", "inputs", "trace_id", "start_time"})) return false;
  const Cursor metadata = call.at("/extra/metadata");
  call.model = metadata["ls_model_name"]
                   .otherwise(call.at("/extra/invocation_params/model"))
                   .otherwise(call.at("/extra/invocation_params/model_name"));
  call.scopes.push_back(metadata);

  const Cursor outputs = call.unpacker.open(call.record["outputs"]);
  const Cursor inner =
      outputs->size() == 1 ? outputs["output"].otherwise(outputs["message"]) : Cursor();
  if (!is_any(type, {"llm"})) {
    call.leave_out(Skip::Kind::not_a_call, {});
  } else if (outputs["generations"].exists()) {
    call.take_answers(decode_generations(outputs["generations"], call.unpacker));
  } else if (is_blank(outputs) || (outputs->size() == 1 && outputs["output"].exists() && !inner)) {
    call.lack_text();
  } else {
    call.take_output(inner.otherwise(outputs));
  }
  if (call.skip && call.skip->kind == Skip::Kind::not_recorded) call.miss_answer();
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
    call.fail(record["error_str"].otherwise(call.at("/metadata/error_information/error_message")));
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
    call.fail(error);
  } else {
    call.lack_text();
  }
  return true;
}

}  // namespace holdform::logs
