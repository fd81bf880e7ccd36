// The automaton of Aho and Corasick: a trie of the patterns, in which a node that cannot go on
// falls back to the longest suffix that is also in the trie. Since a run starts with a word, the
// rest of a word is skipped as soon as the trie no longer reaches back to its start.
#include "evidence/search.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace holdform::evidence {
namespace {

class Trie {
 public:
  struct Node {
    std::uint32_t parent = 0;
    std::uint32_t depth = 0;
    std::uint32_t fallback = 0;
    std::uint32_t ending = 0;  // The nearest among its fallbacks at which a pattern ends.
    std::uint32_t list = 0;    // From 1, if a pattern ends here.
    char byte = 0;
    bool has_branches = false;
  };

  Trie(std::size_t patterns, std::size_t bytes) : branches_(std::bit_ceil(2 * patterns + 2)) {
    nodes.reserve(bytes + 2);
    nodes.emplace_back();
  }

  /// 0 if there is none. Most nodes have one child, which is the next node.
  [[nodiscard]] std::uint32_t child(std::uint32_t node, char byte) const {
    if (node == 0) return first_[std::uint8_t(byte)];
    if (node + 1 < nodes.size() && is_child(node + 1, node, byte)) return node + 1;
    return nodes[node].has_branches ? branches_[slot(node, byte)] : 0;
  }

  [[nodiscard]] std::uint32_t step(std::uint32_t node, char byte) const {
    for (;; node = nodes[node].fallback) {
      const std::uint32_t next = child(node, byte);
      if (next != 0 || node == 0) return next;
    }
  }

  std::uint32_t add(std::string_view pattern) {
    std::uint32_t node = 0;
    for (const char byte : pattern) {
      std::uint32_t next = child(node, byte);
      if (next == 0) {
        next = std::uint32_t(nodes.size());
        if (node == 0) {
          first_[std::uint8_t(byte)] = next;
        } else if (next != node + 1) {
          nodes[node].has_branches = true;
          branches_[slot(node, byte)] = next;
        }
        nodes.push_back({.parent = node, .depth = nodes[node].depth + 1, .byte = byte});
      }
      node = next;
    }
    return node;
  }

  /// A node's fallback follows from those of shallower nodes.
  void link() {
    std::vector<std::uint32_t> starts(std::ranges::max(nodes, {}, &Node::depth).depth + 2);
    for (const Node& node : nodes) ++starts[node.depth + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::uint32_t> by_depth(nodes.size());
    for (std::uint32_t id = 0; id < nodes.size(); ++id) by_depth[starts[nodes[id].depth]++] = id;
    for (const std::uint32_t id : by_depth) {
      Node& node = nodes[id];
      if (node.depth < 2) continue;
      node.fallback = step(nodes[node.parent].fallback, node.byte);
      node.ending = nodes[node.fallback].list != 0 ? node.fallback : nodes[node.fallback].ending;
    }
  }

  std::vector<Node> nodes;

 private:
  [[nodiscard]] bool is_child(std::uint32_t id, std::uint32_t node, char byte) const {
    return nodes[id].parent == node && nodes[id].byte == byte;
  }

  [[nodiscard]] std::size_t slot(std::uint32_t node, char byte) const {
    const std::size_t mask = branches_.size() - 1;
    std::size_t at = ((std::uint64_t{node} << 8 | std::uint8_t(byte)) * 0x9E3779B97F4A7C15U) >> 32;
    while (branches_[at & mask] != 0 && !is_child(branches_[at & mask], node, byte)) ++at;
    return at & mask;
  }

  std::array<std::uint32_t, 256> first_{};
  std::vector<std::uint32_t> branches_;  // A hash table of the other children.
};

struct Hit {
  std::uint32_t list;
  Run run;
};

/// The word that starts `bytes` before word `end` does, or `end` if none starts there.
std::uint32_t first_of_run(const Words& words, std::uint32_t end, std::uint32_t bytes) {
  const std::uint32_t start = words[end].folded - bytes;
  if (words[end - 1].folded <= start) return words[end - 1].folded == start ? end - 1 : end;
  const Word* const found = std::ranges::lower_bound(&words[end - std::min(end, bytes)],
                                                     &words[end], start, {}, &Word::folded);
  return found->folded == start ? std::uint32_t(found - &words[0]) : end;
}

std::vector<Hit> scan_words(const Words& words, Trie& trie, std::size_t lists) {
  constexpr std::uint32_t always_kept = 64;
  const std::size_t many = 8 * words.size() + 4096;
  std::vector<std::uint32_t> visits(lists);
  std::size_t all_visits = 0;
  std::vector<Hit> hits;
  const std::string_view folded = words.folded();
  std::uint32_t node = 0;
  for (std::uint32_t end = 1; end <= words.size(); ++end) {
    const std::uint32_t start = words[end - 1].folded;
    for (std::uint32_t at = start; at < words[end].folded; ++at) {
      node = trie.step(node, folded[at]);
      if (trie.nodes[node].depth <= at - start) {
        node = 0;
        break;
      }
    }
    for (std::uint32_t id = node, before = 0; id != 0; id = trie.nodes[id].ending) {
      const std::uint32_t list = trie.nodes[id].list;
      if (list != 0 && all_visits > many && visits[list] >= always_kept) {
        if (before != 0) {
          trie.nodes[before].ending = trie.nodes[id].ending;
          continue;
        }
      } else if (list != 0) {
        ++all_visits;
        ++visits[list];
        const std::uint32_t first = first_of_run(words, end, trie.nodes[id].depth);
        if (first != end) hits.push_back({list, {first, end}});
      }
      before = id;
    }
  }
  return hits;
}

}  // namespace

Search::Search(const Words& words, std::span<const std::string_view> patterns) {
  const auto fits = [&](std::string_view pattern) {
    return !pattern.empty() && pattern.size() <= words.folded().size();
  };
  std::size_t bytes = 0;
  for (const std::string_view pattern : patterns) bytes += fits(pattern) ? pattern.size() : 0;
  Trie trie(patterns.size(), bytes);
  std::uint32_t lists = 1;
  list_of_.reserve(patterns.size());
  for (const std::string_view pattern : patterns) {
    const std::uint32_t node = fits(pattern) ? trie.add(pattern) : 0;
    if (node != 0 && trie.nodes[node].list == 0) trie.nodes[node].list = lists++;
    list_of_.push_back(trie.nodes[node].list);
  }
  trie.link();

  const std::vector<Hit> hits = scan_words(words, trie, lists);
  starts_.resize(lists + 2);
  for (const Hit& hit : hits) ++starts_[hit.list + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  runs_.resize(hits.size());
  for (const Hit& hit : hits) runs_[starts_[hit.list + 1]++] = hit.run;
}

std::span<const Run> Search::runs(std::size_t pattern) const {
  const std::uint32_t list = list_of_[pattern];
  return std::span(runs_).subspan(starts_[list], starts_[list + 1] - starts_[list]);
}

}  // namespace holdform::evidence
