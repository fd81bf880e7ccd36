// What Ollama's wire format has in common with Chat Completions.
#pragma once

#include <string>
#include <string_view>

#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"

namespace holdform::provider {

inline void write_chat_tools(json::Writer& out, const RequestInputs& inputs) {
  out.key("tools").begin_array();
  for (const SentSchema& tool : inputs.schemas) {
    out.begin_object().key("type").string("function").key("function").begin_object();
    write_tool(out, tool, "parameters");
    if (inputs.route.strict) out.key("strict").boolean(true);
    out.end_object().end_object();
  }
  out.end_array();
  // llama.cpp reads a choice that names the tool as "auto".
  if (inputs.route.must_call) out.key("tool_choice").string("required");
}

/// Writes the fields of an Original.
inline void write_reasoning_fields(json::Writer& out, const Message& message) {
  for (const std::string& fields : message.original.blocks) {
    const auto document = json::Document::parse(fields);
    for (const json::Member field : document.root().members()) {
      out.key(field.name()).value(field.value);
    }
  }
}

/// Many chat templates refuse two user turns in a row. A user's turn and a tool's result both end
/// with their `content`, which may hold megabytes of files, and so is not parsed.
inline void extend_chat_turn(std::string& turn, std::string_view paragraph) {
  const bool has_parts = turn.ends_with("]}");
  turn.resize(turn.size() - 2);
  if (has_parts) {
    turn.append(R"(,{"type":"text","text":)").append(json::quoted(paragraph)).append("}]}");
  } else {
    turn.append("\\n\\n").append(json::quoted(paragraph), 1).append("}");
  }
}

}  // namespace holdform::provider
