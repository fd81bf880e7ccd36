// Cuts a log into stretches whose rates differ by more than chance.
#pragma once

#include <cstddef>
#include <vector>

#include "changes/buckets.hpp"
#include "changes/sums.hpp"

namespace holdform::changes {

struct Steps {
  /// The buckets at which stretches begin, and last the number of buckets.
  std::vector<std::size_t> bounds;
  /// The losses, with bursts of calls weighted down.
  Sums sums;
  /// How many times more the losses vary within a stretch than independent ones would; at least 1.
  double spread = 1;
};

[[nodiscard]] Steps find_steps(const Buckets& buckets);

}  // namespace holdform::changes
