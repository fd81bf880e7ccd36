// A conversation in no provider's format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::provider {

struct Part {
  enum class Kind : std::uint8_t { text, image, pdf };

  Kind kind = Kind::text;
  /// The text, or a file's bytes in base64. Empty if `url` is set.
  std::string data;
  /// Where the provider fetches the file.
  std::string url;
  std::string media_type;
  std::string file_name;
  /// OpenAI's resolution for an image.
  std::string detail;
};

enum class Role : std::uint8_t { system, user, assistant };

struct Message {
  Role role = Role::user;
  std::vector<Part> parts;
};

[[nodiscard]] Message text_message(Role role, std::string text);

/// Reads a list of messages as OpenAI's APIs take them. Throws ConfigError.
[[nodiscard]] std::vector<Message> parse_messages(json::Value messages);

/// A PNG, JPEG, GIF, WebP or PDF file, known by its first bytes. Throws ConfigError.
[[nodiscard]] Part attachment(std::string_view file_name, std::string_view bytes);

}  // namespace holdform::provider
