// Reads one part of a message that a user gave, be it text or a file, in the form of any API.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "json/cursor.hpp"
#include "provider/message.hpp"

namespace holdform::provider {

/// The message that is being read.
struct MessagePlace {
  /// From 1.
  std::size_t number = 0;
  std::vector<std::string> unread_fields;

  /// Throws ConfigError.
  [[noreturn]] void refuse(const std::string& problem) const;
  /// Notes each field of `object` that is set, but for those that were `read` and those that only
  /// describe a reply, such as `usage`.
  void note_other_fields(const json::Cursor& object, std::initializer_list<std::string_view> read);
  /// The JSON of an object's `cache_control`, or "".
  [[nodiscard]] std::string cache_mark_of(const json::Cursor& object) const;
};

/// Nothing if `block` is neither text nor a file. Throws ConfigError.
[[nodiscard]] std::optional<Part> read_part(const json::Cursor& block, MessagePlace& place);

/// A text part that holds `value`, and is known to be JSON.
[[nodiscard]] Part json_part(json::Value value);

}  // namespace holdform::provider
