#include "logs/messages.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "logs/python_repr.hpp"

namespace holdform::logs {

namespace {

using provider::Answer;
using provider::text_to_judge;

/// Takes off a choice's or OpenInference's "message", and then LangChain's "kwargs" or "data".
Cursor bare_message(const Cursor& value) {
  const Cursor message = value["message"]->is_object() ? value["message"] : value;
  if (has_any(message["kwargs"], {"content", "tool_calls"})) return message["kwargs"];
  return message["type"] && message["data"]["content"].exists() ? message["data"] : message;
}

Speaker speaker_called(std::string_view name) {
  // Python prints an enum as "MessageRole.USER".
  name.remove_prefix(name.rfind('.') + 1);
  const auto is = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](auto word) { return json::same_name(name, word); });
  };
  if (is({"assistant", "model", "ai", "AIMessage", "AIMessageChunk"})) return Speaker::model;
  if (is({"user", "human", "HumanMessage"})) return Speaker::user;
  const bool is_other =
      is({"system", "developer", "tool", "function", "SystemMessage", "ToolMessage"});
  return is_other ? Speaker::other : Speaker::nobody;
}

Cursor blocks_of(const Cursor& message) {
  return first_of(message, {"content", "parts", "contents", "blocks"});
}

Cursor kind_of_block(const Cursor& block) {
  return first_of(block, {"type", "part_kind", "block_type", "$type"});
}

void add_logged_call(const Cursor& stored, std::vector<provider::ToolCall>& calls) {
  const Cursor call = stored["tool_call"].otherwise(stored);
  const Cursor inner = first_of(call, {"function", "custom"});
  const Cursor function = inner->is_object() ? inner : call;
  const Cursor name = first_of(function, {"name", "tool_name", "function"});
  const Cursor input = first_of(function, {"arguments", "input", "args", "tool_kwargs"});
  calls.push_back({{}, std::string(name.text()), text_to_judge(input)});
}

bool is_call_block(const Cursor& block) {
  return is_any(kind_of_block(block), {"tool_use", "tool_call", "function_call", "function",
                                       "custom_tool_call", "invalid_tool_call"});
}

void add_blocks(const Cursor& blocks, Answer& answer) {
  for (const Cursor& stored : blocks.items()) {
    const Cursor block = stored["message_content"].otherwise(stored);
    const Cursor kind = kind_of_block(block);
    if (block->is_string()) {
      answer.text += block.text();
    } else if (is_call_block(block)) {
      add_logged_call(block, answer.tool_calls);
    } else if (const Cursor call = first_of(block, {"function_call", "tool_use", "tool_call"})) {
      add_logged_call(call, answer.tool_calls);
    } else if (is_any(kind, {"refusal"}) || block["refusal"]->is_true()) {
      answer.refusal += first_of(block, {"text", "content", "refusal"}).text();
    } else if (is_any(kind, {"message"})) {
      if (block["phase"].text() != "commentary") add_blocks(block["content"], answer);
    } else if (!kind || is_any(kind, {"text", "output_text", "input_text", "user_prompt"})) {
      if (block["thought"]->is_true()) continue;
      answer.text += text_to_judge(first_of(block, {"text", "content"}));
    }
  }
}

/// A model's JSON list, which a logger has parsed, must not pass for a list of blocks.
bool is_block(const Cursor& block) {
  if (block->is_string() || has_any(block, {"text", "message_content", "part_kind"})) return true;
  return kind_of_block(block) ||
         has_any(block, {"function_call", "tool_use", "tool_call", "reasoning_content", "reasoning",
                         "inline_data", "thought_signature"});
}

std::vector<provider::ToolCall> listed_calls(const Cursor& message, Unpacker& unpacker) {
  std::vector<provider::ToolCall> calls;
  for (const auto* key : {"tool_calls", "invalid_tool_calls"}) {
    for (const Cursor& call : unpacker.open(message[key]).items()) {
      add_logged_call(unpacker.open(call), calls);
    }
  }
  if (calls.empty() && message["function_call"]) add_logged_call(message["function_call"], calls);
  if (const Cursor name = message["function_call_name"]; name && calls.empty()) {
    calls.push_back(
        {{}, std::string(name.text()), text_to_judge(message["function_call_arguments_json"])});
  }
  return calls;
}

}  // namespace

bool is_any(const Cursor& value, std::initializer_list<std::string_view> words) {
  const std::string_view text = value.text();
  return !text.empty() &&
         std::ranges::any_of(words, [&](auto word) { return json::same_name(text, word); });
}

bool has_any(const Cursor& object, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(keys, [&](std::string_view key) { return object[key].exists(); });
}

Cursor first_of(const Cursor& object, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (const Cursor member = object[key]) return member;
  }
  return {};
}

Cursor finish_reason_of(const Cursor& record) {
  for (const std::string_view key : finish_reason_keys) {
    if (const Cursor reason = record[key]) return reason;
  }
  return {};
}

Speaker speaker_of(const Cursor& value) {
  const Cursor message = bare_message(value);
  if (!has_any(message, {"content", "parts", "contents", "blocks", "tool_calls", "function_call",
                         "function_call_name", "refusal"}) &&
      !(message["role"] && value["text"]->is_string())) {
    return Speaker::nobody;
  }
  if (const Cursor role = message["role"]) return speaker_called(role.text());
  if (message["parts"].item(0)["part_kind"]) {
    return message["kind"].text() == "response" ? Speaker::model : Speaker::user;
  }
  // The rest is LangChain's, which names a class and no role.
  const Cursor path = value["message"].otherwise(value)["id"];
  if (path->is_array()) return speaker_called(path.item(path->size() - 1).text());
  if (!has_any(message, {"additional_kwargs", "response_metadata"})) return Speaker::nobody;
  if (const Cursor type = first_of(message, {"type", class_key})) {
    return speaker_called(type.text());
  }
  return Speaker::model;  // As str() prints an answer.
}

Answer decode_logged_message(const Cursor& value, Unpacker& unpacker) {
  const Cursor message = bare_message(value);
  const Cursor extra = message["additional_kwargs"];
  Answer answer;
  const Cursor blocks = blocks_of(message);
  if (blocks->is_array() && std::ranges::all_of(blocks.items(), is_block)) {
    add_blocks(blocks, answer);
  } else {
    answer.text = text_to_judge(blocks);
  }
  if (answer.text.empty()) answer.text = value["text"].text();
  answer.refusal += message["refusal"].otherwise(extra["refusal"]).text();

  // A call may stand in the content, in a list, and in the provider's own copy of that list. Only
  // the last is as the model wrote it.
  for (const Cursor& owner : {message, extra}) {
    auto calls = listed_calls(owner, unpacker);
    // A call that LangChain could not serialise has no name in the copy.
    if (owner->node() == extra->node()) {
      std::erase_if(calls, [](const provider::ToolCall& call) { return call.name.empty(); });
    }
    if (calls.size() >= answer.tool_calls.size()) answer.tool_calls = std::move(calls);
  }
  Cursor reason;
  for (const Cursor& owner :
       {value, value["generation_info"], message, message["response_metadata"], message["meta"]}) {
    reason = reason.otherwise(finish_reason_of(owner));
  }
  answer.end_with(reason.text());
  return answer;
}

bool is_hollow(const Cursor& value) {
  const Cursor message = bare_message(value);
  const auto parts = message["parts"].items();
  if (parts.empty()) {
    return !has_any(message, {"content", "parts", "contents", "blocks", "tool_calls", "refusal",
                              "function_call", "function_call_name"}) &&
           !value["text"].exists();
  }
  return std::ranges::all_of(parts, [](const Cursor& part) {
    return part["type"] && !has_any(part, {"content", "text", "arguments", "args", "input"});
  });
}

bool is_bare_content(const Cursor& value) {
  const Cursor first = value->is_array() ? value.item(0) : value;
  const Cursor kind = first["type"];
  if (is_any(kind, {"function"})) return bool(first["function"]["name"]);
  if (first["tool_call_id"] && first["tool_name"]) return true;
  if (!value->is_array()) return false;
  if (is_any(kind, {"text", "output_text"})) return first["text"]->is_string() && first->size() < 6;
  if (is_any(kind, {"message"})) return first["role"].text() == "assistant";
  if (is_any(kind, {"reasoning"})) return has_any(first, {"summary", "text"});
  if (is_any(kind, {"thinking"})) return first["thinking"].exists();
  return is_call_block(first) && has_any(first, {"input", "arguments", "args"});
}

Answer decode_bare_content(const Cursor& value) {
  Answer answer;
  if (!value->is_array()) {
    add_logged_call(value, answer.tool_calls);
  } else if (kind_of_block(value.item(0))) {
    add_blocks(value, answer);
  } else {
    for (const Cursor& call : value.items()) add_logged_call(call, answer.tool_calls);
  }
  answer.end_with({});
  return answer;
}

std::string last_user_text(const Cursor& messages, Unpacker& unpacker) {
  std::vector<Cursor> all = messages->is_array() ? messages.items() : std::vector{messages};
  // LangChain keeps a list of conversations.
  if (!all.empty() && all.front()->is_array()) all = all.front().items();
  for (; !all.empty(); all.pop_back()) {
    const Cursor message = unpacker.open(all.back());
    const bool lacks_role = message["parts"] && !message["role"];  // Gemini allows that.
    if (!lacks_role && speaker_of(message) != Speaker::user) continue;
    // One without text brings the result of a tool.
    std::string text = decode_logged_message(message, unpacker).text;
    if (!text.empty()) return text;
  }
  return {};
}

}  // namespace holdform::logs
