#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "evidence/words.hpp"

namespace holdform::evidence {

/// Half-open range of words.
struct Run {
  std::uint32_t first;
  std::uint32_t end;
};

/// Finds, in one pass, the runs of whole words whose folded spelling is one of several patterns.
/// Time and memory grow with the text and the patterns, and not with their product: where patterns
/// that end one another would give many runs for each word, each keeps only its first ones.
class Search {
 public:
  Search(const Words& words, std::span<const std::string_view> patterns);

  /// In text order. An empty pattern has none.
  [[nodiscard]] std::span<const Run> runs(std::size_t pattern) const;

 private:
  std::vector<std::uint32_t> list_of_;  // For each pattern. Equal ones share a list.
  std::vector<std::uint32_t> starts_;   // Of each list in `runs_`.
  std::vector<Run> runs_;
};

}  // namespace holdform::evidence
