// Which values a retry changed. A model that is told of a fault may mend it by changing a fact, and
// nothing but the earlier answer can show that.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "json/writer.hpp"

namespace holdform::exchange {

struct Change {
  /// A JSON Pointer.
  std::string path;
  /// The number of the attempt that `before` is from.
  unsigned attempt = 0;
  /// Each is absent where that answer has no such field.
  std::optional<json::Value> before, after;
};

/// Where `after` differs from `before`. Lists of different lengths are one change. If `before` is
/// not `whole`, what only continues it is no change.
[[nodiscard]] std::vector<Change> changes_between(json::Value before, bool whole,
                                                  json::Value after);

void write_changes(json::Writer& out, std::span<const Change> changes);

/// On one line, such as "/boxes was 150 in attempt 1, and is now 100".
[[nodiscard]] std::string describe(const Change& change);

}  // namespace holdform::exchange
