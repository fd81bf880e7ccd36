// Tracing tools flatten a tree into keys such as "llm.output_messages.0.message.content", keep
// parts of it as JSON in strings, and nest it again, wholly or in part, when they export it. These
// functions give one view of all such forms.
#pragma once

#include <string_view>

#include "logs/unpacker.hpp"

namespace holdform::logs {

/// What `owner` has at a path such as "llm.output_messages", as a tree. A string that is found
/// there is not opened.
[[nodiscard]] Cursor at_dotted(const Cursor& owner, std::string_view path, Unpacker& unpacker);

/// A list whose items have dotted keys, with these made into trees at any depth.
[[nodiscard]] Cursor with_keys_nested(const Cursor& value, Unpacker& unpacker);

}  // namespace holdform::logs
