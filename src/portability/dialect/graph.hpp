// Depth and recursion, through references. Each answer is linear in the number of sites.
#pragma once

#include <cstddef>
#include <vector>

#include "dialect/outline.hpp"

namespace holdform::dialect {

/// The objects along the deepest path from the root, outermost first. A cycle is gone round once.
[[nodiscard]] std::vector<std::size_t> deepest_objects(const std::vector<Site>& sites);

/// The sites at which a cycle closes.
[[nodiscard]] std::vector<std::size_t> cycles(const std::vector<Site>& sites);

/// The same, for cycles that pass no optional property, array that may be empty, or union with a
/// way out.
[[nodiscard]] std::vector<std::size_t> endless_cycles(const std::vector<Site>& sites);

}  // namespace holdform::dialect
