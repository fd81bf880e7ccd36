#pragma once

#include <vector>

#include "evidence/words.hpp"
#include "holdform/json.hpp"

namespace holdform::evidence {

/// Where English reports a count of zero in words: "no deaths occurred", "there were no faults".
[[nodiscard]] std::vector<Span> zero_counts(const Words& source);

}  // namespace holdform::evidence
