#pragma once

#include <vector>

#include "changes/buckets.hpp"
#include "changes/timeline.hpp"

namespace holdform::changes {

/// In order, and none if chance explains the buckets.
[[nodiscard]] std::vector<Change> find_changes(const Buckets& buckets);

}  // namespace holdform::changes
