// The assignment problem: choosing, among scored pairs, those with the best total.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace holdform::align {

/// Two items, by their places in their lists.
struct Pair {
  std::size_t left = 0;
  std::size_t right = 0;
  std::size_t score = 0;

  friend bool operator==(Pair, Pair) = default;
};

[[nodiscard]] inline std::size_t apart(std::size_t a, std::size_t b) {
  return a > b ? a - b : b - a;
}

/// Those of `offered` that use each item at most once and have the best total score, and of such
/// choices the one nearest to the lists' order. Both go by `left`, and scores are positive.
/// The total is the best possible for up to 128 items on the left. For more, the search stops after
/// as much work for each pair, and the remaining items take the best partner that is free.
[[nodiscard]] std::vector<Pair> best_matching(std::span<const Pair> offered, std::size_t left_size,
                                              std::size_t right_size);

}  // namespace holdform::align
