#include "evidence/zero_counts.hpp"

#include <algorithm>
#include <cstddef>

#include "evidence/vocabulary.hpp"
#include "text/strings.hpp"

namespace holdform::evidence {
namespace {

bool is_verb_of_report(const Words& source, std::size_t index) {
  return text::is_one_of(source.folded(index), {"were", "occurred", "had", "experienced"});
}

/// Whether such a verb comes before the clause ends.
bool report_follows(const Words& source, std::size_t first) {
  constexpr std::size_t reach = 10;
  for (std::size_t at = first; at < std::min(first + reach, source.size()); ++at) {
    if (source.gap_before(at).marks > 0) return false;
    if (is_verb_of_report(source, at)) return true;
  }
  return false;
}

}  // namespace

std::vector<Span> zero_counts(const Words& source) {
  std::vector<Span> counts;
  for (std::size_t no = 0; no < source.size(); ++no) {
    if (source.folded(no) != "no") continue;
    const bool follows_verb =
        no > 0 && source.gap_before(no).marks == 0 && is_verb_of_report(source, no - 1);
    // Up to two adjectives may stand before the plural.
    for (std::size_t noun = no + 1; noun < std::min(no + 4, source.size()); ++noun) {
      if (!source.is_letters(noun) || source.gap_before(noun).marks > 0) break;
      if (is_plural(source.folded(noun)) && (follows_verb || report_follows(source, noun + 1))) {
        counts.push_back({source[no].begin, source[noun].end});
        break;
      }
    }
  }
  return counts;
}

}  // namespace holdform::evidence
