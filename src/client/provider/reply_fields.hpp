// Parts of a reply that several wire formats hold alike. reply.cpp defines them.
#pragma once

#include <algorithm>

#include "provider/reply.hpp"

namespace holdform::provider {

/// What reports a failure in a body or an event, wherever its server puts that; else absent.
[[nodiscard]] Cursor reported_error(const Cursor& body);

/// The words of an error, and of any provider behind the one that reports it.
[[nodiscard]] std::string full_message(const Cursor& error);

/// Adds a string, or a list of typed blocks.
void add_content(const Cursor& content, Answer& answer);
void add_call(const Cursor& id, const Cursor& name, const Cursor& arguments, Answer& answer);

[[nodiscard]] inline std::uint64_t tokens(const Cursor& count) {
  return std::uint64_t(std::max<std::int64_t>(count->to_integer().value_or(0), 0));
}
/// The "usage" of either of OpenAI's formats, in the spelling of any service that speaks them.
[[nodiscard]] Usage openai_usage(const Cursor& usage);
/// The reasoning that stands beside the content of a message, or of a piece of one.
[[nodiscard]] std::string_view reasoning_in(const Cursor& message);

}  // namespace holdform::provider
