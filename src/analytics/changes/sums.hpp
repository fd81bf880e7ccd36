// Likelihoods of hits among trials, over ranges of buckets. All are twice the logarithm, so the
// gain from one more rate is about 1 by chance, and above 11 one time in a thousand.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "changes/timeline.hpp"

namespace holdform::changes {

/// Like Count, but it may be weighted, and a hit may be something other than a loss.
struct Trials {
  double size = 0;
  double hits = 0;

  [[nodiscard]] double rate() const { return size > 0 ? hits / size : 0; }
  /// The likelihood under its own rate.
  [[nodiscard]] double fit() const {
    const double misses = size - hits;
    if (hits <= 0 || misses <= 0) return 0;
    return 2 * (hits * std::log(hits / size) + misses * std::log(misses / size));
  }
  friend Trials operator+(Trials left, Trials right) {
    return {left.size + right.size, left.hits + right.hits};
  }
  friend Trials operator-(Trials whole, Trials part) {
    return {whole.size - part.size, whole.hits - part.hits};
  }
};

[[nodiscard]] inline Trials trials_of(Count count) {
  return {double(count.attempts), double(count.lost)};
}

/// How much better two rates fit than one.
[[nodiscard]] inline double gain(Trials left, Trials right) {
  return left.fit() + right.fit() - (left + right).fit();
}

/// A gain that chance seldom gives, even to one of a hundred values that are tried.
inline constexpr double clear_gain = 15;

/// Half-open, and in buckets.
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// Gives the sum of any range at once.
class Sums {
 public:
  void append(Trials bucket) { before_.push_back(before_.back() + bucket); }

  [[nodiscard]] std::size_t size() const { return before_.size() - 1; }
  [[nodiscard]] Trials of(Range range) const { return before_[range.end] - before_[range.begin]; }
  [[nodiscard]] Trials at(std::size_t bucket) const { return of({bucket, bucket + 1}); }

 private:
  std::vector<Trials> before_{Trials()};
};

}  // namespace holdform::changes
