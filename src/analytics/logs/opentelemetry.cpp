// OpenTelemetry's conventions for generative AI, present and earlier.
#include <fmt/core.h>

#include <algorithm>

#include "json/writer.hpp"
#include "logs/layouts.hpp"

namespace holdform::logs {

namespace {

void write_pairs(const Cursor& pairs, json::Writer& out);

/// OTLP wraps each value in an object that names its type.
void write_any_value(const Cursor& any, json::Writer& out) {
  if (const Cursor list = any["arrayValue"]) {
    out.begin_array();
    for (const Cursor& item : list["values"].items()) write_any_value(item, out);
    out.end_array();
  } else if (const Cursor pairs = any["kvlistValue"]) {
    write_pairs(pairs["values"], out);
  } else if (const std::string_view digits = any["intValue"].text();
             !digits.empty() && digits.find_first_not_of("-0123456789") == std::string_view::npos) {
    out.raw(digits);
  } else if (any->is_object() && any->size() == 1) {
    out.value((*any->members().begin()).value);
  } else {
    out.null();
  }
}

void write_pairs(const Cursor& pairs, json::Writer& out) {
  out.begin_object();
  for (const Cursor& pair : pairs.items()) {
    out.key(pair["key"].text());
    write_any_value(pair["value"], out);
  }
  out.end_object();
}

bool has_gen_ai_key(const Cursor& object) {
  const auto members = object->members();
  return std::any_of(members.begin(), members.end(),
                     [](json::Member member) { return member.name().starts_with("gen_ai."); });
}

provider::Answer decode_parts(const Cursor& message) {
  provider::Answer answer = provider::decode_message(message);
  for (const Cursor& part : message["parts"].items()) {
    const std::string_view type = part["type"].text();
    if (type == "text") answer.text += provider::text_to_judge(part["content"]);
    if (type == "refusal") answer.refusal += part["content"].text();
    if (type == "tool_call") {
      answer.tool_calls.push_back(
          {{}, std::string(part["name"].text()), provider::text_to_judge(part["arguments"])});
    }
  }
  answer.end_with(message["finish_reason"].text());
  return answer;
}

/// From attributes such as "gen_ai.completion.0.tool_calls.1.arguments".
std::vector<provider::Answer> decode_numbered(const Cursor& attributes) {
  std::vector<provider::Answer> answers;
  for (std::size_t choice = 0;; ++choice) {
    const auto get = [&](const std::string& name) {
      return attributes[fmt::format("gen_ai.completion.{}.{}", choice, name)];
    };
    provider::Answer answer{provider::text_to_judge(get("content"))};
    for (std::size_t index = 0;; ++index) {
      const Cursor arguments = get(fmt::format("tool_calls.{}.arguments", index));
      if (!arguments.exists()) break;
      const Cursor name = get(fmt::format("tool_calls.{}.name", index));
      answer.tool_calls.push_back(
          {{}, std::string(name.text()), provider::text_to_judge(arguments)});
    }
    answer.refusal = get("refusal").text();
    if (!get("content").exists() && answer.tool_calls.empty() && answer.refusal.empty()) break;
    answer.end_with(get("finish_reason").text());
    answers.push_back(std::move(answer));
  }
  return answers;
}

/// An agent's span repeats the output of the calls below it.
bool is_model_call(const Cursor& attributes) {
  const std::string_view operation =
      attributes["gen_ai.operation.name"].otherwise(attributes["llm.request.type"]).text();
  if (operation.empty()) {
    return attributes["gen_ai.request.model"] || attributes["gen_ai.response.model"] ||
           attributes["gen_ai.output.messages"] || attributes["gen_ai.completion.0.content"];
  }
  return operation == "chat" || operation.ends_with("completion") ||
         operation == "generate_content";
}

void take_messages(Call& call, const Cursor& attributes) {
  const Cursor messages = call.unpacker.open(attributes["gen_ai.output.messages"]);
  if (messages && messages->is_string()) {
    return call.leave_out(Skip::Kind::clipped, "the logger cut gen_ai.output.messages short");
  }
  std::vector<provider::Answer> answers = decode_numbered(attributes);
  if (messages->is_array()) answers.clear();
  for (const Cursor& message : messages.items()) {
    // With content switched off, some emitters keep the parts and leave their text out.
    const auto parts = message["parts"].items();
    const bool is_hollow =
        !parts.empty() && std::all_of(parts.begin(), parts.end(), [](auto& part) {
          return !part["content"].exists() && !part["arguments"].exists();
        });
    if (!is_hollow) answers.push_back(decode_parts(call.unpacker.open(message)));
  }
  const Cursor status = call.unpacker.open(call.record["status"]);
  const std::string_view code = status["code"].otherwise(status["status_code"]).text();
  if (answers.empty() && (attributes["error.type"] || code == "2" || code.ends_with("ERROR"))) {
    return call.fail(status["message"].otherwise(attributes["error.type"]));
  }
  call.take_answers(std::move(answers));
}

}  // namespace

Cursor attributes_of(const Cursor& owner, Unpacker& unpacker) {
  const Cursor attributes = unpacker.open(owner["attributes"]);
  if (!attributes->is_array()) return attributes;
  std::string text;
  json::Writer out(text);
  write_pairs(attributes, out);
  return unpacker.parse(text);
}

bool read_span(Call& call) {
  const Cursor& record = call.record;
  const Cursor attributes = has_gen_ai_key(record) ? record : attributes_of(record, call.unpacker);
  const Cursor id = record["span_id"].otherwise(call.at("/context/span_id"));
  const bool is_span = id && (record["attributes"].exists() || record["start_time"]);
  if (!is_span && !has_gen_ai_key(attributes)) return false;

  call.id = id;
  call.model = attributes["gen_ai.response.model"].otherwise(attributes["gen_ai.request.model"]);
  const Cursor reasons = call.unpacker.open(attributes["gen_ai.response.finish_reasons"]);
  call.finish_reason = reasons->is_array() ? reasons.item(0) : reasons;
  call.scopes.push_back(attributes);
  if (is_model_call(attributes)) {
    take_messages(call, attributes);
  } else {
    call.leave_out(Skip::Kind::not_a_call, {});
  }
  return true;
}

bool list_spans(const Cursor& root, std::vector<Listed>& records) {
  const Cursor resources = root["resourceSpans"].otherwise(root["resourceLogs"]);
  for (const Cursor& resource : resources.items()) {
    for (const Cursor& scope : resource["scopeSpans"].otherwise(resource["scopeLogs"]).items()) {
      for (const Cursor& span : scope["spans"].otherwise(scope["logRecords"]).items()) {
        records.push_back({span, resource["resource"], true});
      }
    }
  }
  return resources->is_array();
}

}  // namespace holdform::logs
