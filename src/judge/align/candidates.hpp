#pragma once

#include <cstddef>
#include <vector>

#include "align/content.hpp"
#include "align/matching.hpp"

namespace holdform::align {

/// For lists too long to compare each item with every other: up to `each` items of `right`, which
/// is not empty, for each of `left`, in the order of `left`. The pairs have no score yet.
[[nodiscard]] std::vector<Pair> likely_pairs(Contents left, Contents right, std::size_t each);

}  // namespace holdform::align
