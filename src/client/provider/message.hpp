// A conversation in no provider's format.
//
// An assistant's message may end with calls of tools. The next message is then the user's, and
// opens with one result for each call, in the same order.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::provider {

inline constexpr std::string_view pdf_type = "application/pdf";
inline constexpr std::string_view json_type = "application/json";

struct Part {
  enum class Kind : std::uint8_t { text, image, pdf };

  Kind kind = Kind::text;
  /// The text, or a file's bytes in base64. Empty if `url` is set.
  std::string data;
  /// Where the provider fetches the file.
  std::string url;
  /// For text, `json_type` if a tool gave it as a JSON value; otherwise empty.
  std::string media_type;
  std::string file_name;
  /// OpenAI's resolution for an image.
  std::string detail;
  /// Anthropic's mark for the end of what may be cached, as a JSON object; or empty.
  std::string cache_control;
};

/// A call of a tool in the messages that are sent. For one in a reply, see ToolCall.
struct EarlierCall {
  std::string id;
  std::string name;
  /// JSON text. A wire format gets an object, unless it `takes_any_arguments`.
  std::string arguments;
  /// Gemini's signature of the thought that led to the call, or empty.
  std::string signature;
  std::string cache_control;
};

struct ToolResult {
  /// These two are those of its call.
  std::string call_id;
  std::string tool;
  /// None if the tool gave nothing.
  std::vector<Part> parts;
  bool is_error = false;
  std::string cache_control;
};

/// The APIs whose messages can be read.
enum class Api : std::uint8_t { none, chat, responses, anthropic, gemini, converse };

/// An assistant's message as its own API wrote it. It is kept only if it holds what no other API
/// can read, such as signed reasoning, and then goes to that API in place of the rest.
struct Original {
  Api api = Api::none;
  /// The JSON of each block or item. For `chat`, one object of the fields beyond the standard ones.
  std::vector<std::string> blocks;
  /// The type of a block that is no reasoning, and so cannot be left out for another API; or empty.
  std::string essential;
};

enum class Role : std::uint8_t { system, user, assistant };

struct Message {
  Role role = Role::user;
  std::vector<Part> parts;
  /// Only in an assistant's message, where they follow the parts.
  std::vector<EarlierCall> calls;
  /// Only in a user's message, where they come before the parts.
  std::vector<ToolResult> results;
  /// Who speaks, where several share a role.
  std::string name;
  Original original;
  /// The fields that `parse_messages` had no place for. The first message has those of all.
  std::vector<std::string> unread_fields;
};

[[nodiscard]] Message text_message(Role role, std::string text);

/// Reads a list of messages in the form of any Api. Throws ConfigError, also for a call without a
/// result.
[[nodiscard]] std::vector<Message> parse_messages(json::Value messages);

/// A PNG, JPEG, GIF, WebP or PDF file, known by its first bytes. Throws ConfigError.
[[nodiscard]] Part attachment(std::string_view file_name, std::string_view bytes);

}  // namespace holdform::provider
