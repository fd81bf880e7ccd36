#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>

#include "analysis/rate.hpp"
#include "holdform/verdict.hpp"

namespace holdform::analysis {

using CategorySet = std::bitset<category_count>;
/// Attempts, indexed by category.
using CategoryCounts = std::array<std::uint64_t, category_count>;

/// What is counted of a verdict. It is small, and outlives the verdict.
struct Attempt {
  Outcome outcome = Outcome::valid;
  std::optional<Category> primary;
  std::optional<Category> cause;
  CategorySet any;
  CategorySet hidden;
};

[[nodiscard]] Attempt summarise(const Verdict& verdict);

/// Sums over attempts, so the order of adding and merging does not count.
struct Counts {
  std::uint64_t attempts = 0;
  std::array<std::uint64_t, outcome_count> outcomes{};
  CategoryCounts primary{};
  CategoryCounts cause{};
  CategoryCounts any{};
  CategoryCounts hidden{};
  /// Attempts whose only fault is a fence.
  std::uint64_t fenced_pure = 0;

  void add(const Attempt& attempt);
  void merge(const Counts& other);

  [[nodiscard]] std::uint64_t of(Outcome outcome) const { return outcomes[std::size_t(outcome)]; }
  [[nodiscard]] std::uint64_t fenced() const {
    return primary[std::size_t(Category::markdown_wrap)];
  }
  [[nodiscard]] std::uint64_t fenced_compound() const { return fenced() - fenced_pure; }
  /// Attempts that were not valid as sent.
  [[nodiscard]] Rate failure_rate() const;
  /// Attempts without a value.
  [[nodiscard]] Rate residual_rate() const;
};

}  // namespace holdform::analysis
