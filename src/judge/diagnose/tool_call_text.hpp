// A tool call that a server left in the text. Its envelope names the tool, and the answer is its
// arguments:
//
//   {"name": "Person", "arguments": {...}}                      Hermes, Qwen, Mistral, Granite
//   {"name": "Person", "parameters": {...}}                     Llama
//   [{"tool_name": "Person", "parameters": {...}}]              Cohere
//   {"type": "tool_use", "name": "Person", "input": {...}}      Anthropic
//   {"functionCall": {"name": "Person", "args": {...}}}         Gemini
//   {"tool_calls": [{"function": {"name": "Person", "arguments": "..."}}]}       OpenAI
//
// Harmony, DeepSeek and Kimi write the name in special tokens, which recover::Scanner passes over.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "holdform/json.hpp"
#include "schema/program.hpp"

namespace holdform::diagnosis {

/// What a key stands for in an envelope.
enum class EnvelopeKey : std::uint8_t {
  none,
  name,
  arguments,
  calls,   // One call, or a list of them.
  detail,  // An id or the like, which says nothing of the answer.
};
/// A key that the schema declares holds data, so it is never `arguments` or `calls`.
[[nodiscard]] EnvelopeKey envelope_key(const schema::Program& program, std::string_view key);

[[nodiscard]] bool may_be_in_tool_name(char c);

struct CallInText {
  /// An object, or a string that may hold one.
  json::Value arguments;
  /// Whether it can be nothing but a call. {"name": "resnet", "parameters": {"lr": 0.1}} may be
  /// data.
  bool is_certain = false;
  /// Whether it is the first of several calls that differ.
  bool has_rival = false;
};

[[nodiscard]] std::optional<CallInText> find_call(const schema::Program& program,
                                                  json::Value value);

}  // namespace holdform::diagnosis
