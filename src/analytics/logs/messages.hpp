// Chat messages as frameworks and loggers store them. All have a role and some blocks of text or
// tool calls, and differ in what they call these and in what they wrap around them.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "logs/unpacker.hpp"
#include "provider/reply.hpp"

namespace holdform::logs {

inline constexpr std::string_view finish_reason_keys[] = {"finish_reason", "stop_reason",
                                                          "done_reason"};

enum class Speaker : std::uint8_t { nobody, user, model, other };

/// Who wrote a message; `nobody` if `value` is no message.
[[nodiscard]] Speaker speaker_of(const Cursor& value);

/// Reads a message, or a choice or generation around one, whether or not it names its role.
[[nodiscard]] provider::Answer decode_logged_message(const Cursor& value, Unpacker& unpacker);

/// Whether the logger kept the message and left out what it said.
[[nodiscard]] bool is_hollow(const Cursor& value);

/// Whether `value` is a list of content blocks, of tool calls or of the Responses API's items, or
/// one tool call. Some loggers store these without the message.
[[nodiscard]] bool is_bare_content(const Cursor& value);
[[nodiscard]] provider::Answer decode_bare_content(const Cursor& value);

/// The text of the last message that a user wrote; empty if there is none.
[[nodiscard]] std::string last_user_text(const Cursor& messages, Unpacker& unpacker);

/// Looks under each name that providers and frameworks give it.
[[nodiscard]] Cursor finish_reason_of(const Cursor& record);

/// Whether the text of `value` is the `same_name` as one of `words`.
[[nodiscard]] bool is_any(const Cursor& value, std::initializer_list<std::string_view> words);
[[nodiscard]] bool has_any(const Cursor& object, std::initializer_list<std::string_view> keys);
/// The first of these members that is neither null nor "".
[[nodiscard]] Cursor first_of(const Cursor& object, std::initializer_list<std::string_view> keys);

}  // namespace holdform::logs
