// A feature is a scalar together with the names that lead to it. Each feature of an item votes for
// a few items that have it too, and the rarer it is, the more its vote weighs.
#include "align/candidates.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <utility>

namespace holdform::align {
namespace {

/// How many of the items that have a feature get its vote: those that stand nearest.
constexpr std::size_t votes_per_feature = 16;
/// An item this many times as large as another is costly to compare with it.
constexpr std::size_t much_larger = 16;

std::uint64_t extended(std::uint64_t path, std::uint32_t step) {
  const std::uint64_t bits = (path + step + 1) * 0x9E3779B97F4A7C15U;
  return bits ^ bits >> 29U;
}

template <typename Visit>
void for_each_feature(const Content& content, std::uint64_t path, const Visit& visit) {
  if (!content.value.is_container()) visit(extended(path, content.identity));
  for (const Content::Child& child : content.children)
    for_each_feature(*child.content, extended(path, child.name), visit);
}

/// The start of the `count` places around `middle`, among `size`.
std::size_t window_start(std::size_t middle, std::size_t count, std::size_t size) {
  return std::min(middle - std::min(middle, count / 2), size - count);
}

}  // namespace

std::vector<Pair> likely_pairs(Contents left, Contents right, std::size_t each) {
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> holders;
  for (std::size_t b = 0; b < right.size(); ++b) {
    for_each_feature(*right[b], 0, [&](std::uint64_t feature) {
      std::vector<std::size_t>& places = holders[feature];
      if (places.empty() || places.back() != b) places.push_back(b);
    });
  }

  std::vector<Pair> pairs;
  std::vector<std::uint64_t> votes(right.size());
  std::vector<std::size_t> costly_comparisons(right.size());
  std::vector<std::size_t> voted;
  const auto vote = [&](std::size_t b, std::uint64_t weight) {
    if (votes[b] == 0) voted.push_back(b);
    votes[b] += weight;
  };
  for (std::size_t a = 0; a < left.size(); ++a) {
    const auto expected = std::size_t(std::uint64_t{a} * right.size() / left.size());
    // Under a tolerance, an item's partner may share no feature with it.
    const std::size_t neighbours = std::min(each, right.size());
    for (std::size_t i = 0; i < neighbours; ++i)
      vote(window_start(expected, neighbours, right.size()) + i, 1);

    for_each_feature(*left[a], 0, [&](std::uint64_t feature) {
      const auto found = holders.find(feature);
      if (found == holders.end()) return;
      const std::vector<std::size_t>& places = found->second;
      const auto middle = std::lower_bound(places.begin(), places.end(), expected) - places.begin();
      const std::size_t count = std::min(votes_per_feature, places.size());
      const std::size_t start = window_start(std::size_t(middle), count, places.size());
      for (std::size_t i = start; i < start + count; ++i)
        vote(places[i], 2 * right.size() / places.size());
    });

    const std::size_t kept = std::min(each, voted.size());
    std::partial_sort(voted.begin(), voted.begin() + std::ptrdiff_t(kept), voted.end(),
                      [&](std::size_t x, std::size_t y) {
                        if (votes[x] != votes[y]) return votes[x] > votes[y];
                        return std::pair(apart(x, expected), x) < std::pair(apart(y, expected), y);
                      });
    for (const std::size_t b : std::span(voted).first(kept)) {
      const bool is_costly = right[b]->scalars > much_larger * left[a]->scalars;
      if (!is_costly || costly_comparisons[b]++ < each) pairs.push_back({a, b});
    }
    for (const std::size_t b : voted) votes[b] = 0;
    voted.clear();
  }
  return pairs;
}

}  // namespace holdform::align
