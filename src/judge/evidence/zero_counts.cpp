#include "evidence/zero_counts.hpp"

#include <algorithm>
#include <cstddef>

namespace holdform::evidence {

std::vector<Span> zero_counts(const Words& source) {
  const auto reports = [&](std::size_t index) {
    return index < source.size() && source.gap_before(index).marks == 0 &&
           (source.folded(index) == "were" || source.folded(index) == "occurred");
  };
  std::vector<Span> counts;
  for (std::size_t no = 0; no < source.size(); ++no) {
    if (source.folded(no) != "no") continue;
    // Up to two adjectives may stand before the plural.
    for (std::size_t noun = no + 1; noun < std::min(no + 4, source.size()); ++noun) {
      if (!source.is_letters(noun) || source.gap_before(noun).marks > 0) break;
      if (source.folded(noun).ends_with('s') &&
          (reports(noun + 1) || (no > 0 && reports(no - 1)))) {
        counts.push_back({source[no].begin, source[noun].end});
        break;
      }
    }
  }
  return counts;
}

}  // namespace holdform::evidence
