// Documents are immutable, so a repaired value is a copy with some parts exchanged.
#pragma once

#include <cstddef>
#include <span>

#include "holdform/json.hpp"
#include "json/builder.hpp"

namespace holdform::diagnosis {

struct Edit {
  /// A value to replace, or the key of a member to drop.
  json::Value target;
  /// The replacement takes the target's place in the text.
  std::optional<json::Value> replacement;
};

/// Adds `root` to `out` with the edits made, borrowing all text. `edits` are in document order;
/// one inside the target of another is passed over. False if the result nests too deep.
[[nodiscard]] bool add_edited(json::Value root, std::span<const Edit> edits, json::Builder& out);

}  // namespace holdform::diagnosis
