// The parts of reply.hpp that differ between APIs, each in a file of its own.
#pragma once

#include <algorithm>

#include "provider/reply.hpp"

namespace holdform::provider {

[[nodiscard]] bool is_openai_chat(const Cursor& body);
[[nodiscard]] bool is_openai_responses(const Cursor& body);
[[nodiscard]] bool is_anthropic(const Cursor& body);
[[nodiscard]] bool is_gemini(const Cursor& body);
[[nodiscard]] bool is_ollama(const Cursor& body);

[[nodiscard]] Reply decode_openai_chat(const Cursor& body);
[[nodiscard]] Reply decode_openai_responses(const Cursor& body);
[[nodiscard]] Reply decode_anthropic(const Cursor& body);
[[nodiscard]] Reply decode_gemini(const Cursor& body);
[[nodiscard]] Reply decode_ollama(const Cursor& body);

/// What reports a failure in a body or an event, wherever its server puts that; else absent.
[[nodiscard]] Cursor reported_error(const Cursor& body);

/// Adds a string, or a list of typed blocks.
void add_content(const Cursor& content, Answer& answer);
void add_call(const Cursor& id, const Cursor& name, const Cursor& arguments, Answer& answer);

[[nodiscard]] inline std::uint64_t tokens(const Cursor& count) {
  return std::uint64_t(std::max<std::int64_t>(count->to_integer().value_or(0), 0));
}

}  // namespace holdform::provider
