// Counts by time, in bounded memory.
//
// Only buckets that hold something are kept, so a stray time costs one. Their width is the least
// of a ladder at which the log fills no more than `most_buckets`. Each width divides the next, and
// more records can only ask for a wider one, so the result does not depend on their order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "changes/timeline.hpp"
#include "changes/trait_table.hpp"
#include "changes/traits.hpp"

namespace holdform::changes {

/// The next width of the ladder, in seconds.
[[nodiscard]] std::int64_t wider(std::int64_t width);

/// Sums by the start of their bucket, in order.
template <typename Sum>
class Series {
 public:
  using Entry = std::pair<std::int64_t, Sum>;

  void add(std::int64_t start, const Sum& sum) {
    const bool is_last = !entries_.empty() && entries_.back().first == start;
    auto at = is_last ? entries_.end() - 1
                      : std::partition_point(entries_.begin(), entries_.end(),
                                             [&](const Entry& one) { return one.first < start; });
    if (at == entries_.end() || at->first != start) at = entries_.emplace(at, start, Sum());
    at->second += sum;
  }

  void merge(const Series& other) {
    for (const auto& [start, sum] : other.entries_) add(start, sum);
  }

  void widen(std::int64_t width) {
    for (const auto& [start, sum] : std::exchange(entries_, {})) add(start - start % width, sum);
  }

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  void archive(auto& each) { each(entries_); }

 private:
  std::vector<Entry> entries_;
};

/// All the attempts of a stretch of time.
struct Bucket {
  Count count;
  /// A bit for each question or chain, by its hash, tells a few of them from many.
  std::uint64_t asked = 0;
  std::uint64_t failed = 0;

  Bucket& operator+=(const Bucket& more) {
    return *this = {count + more.count, asked | more.asked, failed | more.failed};
  }
  void archive(auto& each) { each(count, asked, failed); }
};

/// The attempts that have one value in a field.
struct Usage {
  std::int64_t first = std::numeric_limits<std::int64_t>::max();
  std::int64_t last = 0;
  Series<Count> series;

  void merge(const Usage& other);
  void archive(auto& each) { each(first, last, series); }
};

class Buckets {
 public:
  static constexpr std::size_t most_buckets = 2048;

  /// `time` must be positive.
  void add(std::int64_t time, const Bucket& attempt, std::span<const Trait> traits);
  void merge(const Buckets& other);
  /// Takes every attempt for a question of its own.
  void forget_questions();

  [[nodiscard]] std::int64_t width() const { return width_; }
  [[nodiscard]] const std::vector<Series<Bucket>::Entry>& all() const { return all_.entries(); }
  [[nodiscard]] const TraitTable<Usage>& traits() const { return traits_; }

  void archive(auto& each) { each(width_, all_, traits_); }

 private:
  void widen(std::int64_t width);

  std::int64_t width_ = 1;
  Series<Bucket> all_;
  TraitTable<Usage> traits_;
};

}  // namespace holdform::changes
