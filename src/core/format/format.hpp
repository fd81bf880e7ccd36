// The string formats of JSON Schema.
#pragma once

#include <string_view>

namespace holdform::format {

struct Format {
  std::string_view name;
  bool (*accepts)(std::string_view text);
  /// A string that has this format, for messages.
  std::string_view example;
};

/// Null for a format that holdform does not know, which is then only an annotation.
[[nodiscard]] const Format* find(std::string_view name);

}  // namespace holdform::format
