#pragma once

#include <string>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::statistics {

/// One of the schemas that the requests of a log give under one name.
struct SchemaVersion {
  std::string_view name;
  /// From `mark_of`.
  std::string_view mark;
  /// As JSON.
  std::string_view text;
};

/// Eight hexadecimal digits, which neither white space nor the order of keys changes.
[[nodiscard]] std::string mark_of(json::Value schema);

/// "Invoice#1a2b3c4d".
[[nodiscard]] inline std::string marked_name(std::string_view name, std::string_view mark) {
  return std::string(name).append("#").append(mark);
}

}  // namespace holdform::statistics
