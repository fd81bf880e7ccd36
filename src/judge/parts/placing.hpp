// Finds the values of a part's answer with more care than a verdict needs. A place in the wrong row
// is a blemish there, but in a merge it would lose or double an item.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "evidence/locate.hpp"

namespace holdform::parts {

using Places = std::vector<std::optional<evidence::Place>>;

/// As evidence::locate.
[[nodiscard]] Places place_leaves(const Source& source, json::Value root,
                                  std::span<const json::Value> leaves);

}  // namespace holdform::parts
