#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "statistics/attempt.hpp"
#include "statistics/ledger.hpp"
#include "statistics/report.hpp"
#include "statistics/spending.hpp"

namespace holdform::statistics {

/// Sums over the attempts of one group, so the order of adding and merging does not count.
class Counts {
 public:
  /// Intervals that are already worked out. Small groups are often alike.
  using KnownRates = std::map<std::vector<Clusters>, Rate>;

  void add(const Attempt& attempt);
  void merge(const Counts& other);
  [[nodiscard]] Spending& spending() { return spending_; }

  /// A log that counts from 0 has at least as many attempts numbered 0 as 1.
  [[nodiscard]] bool counts_from_zero() const {
    return numbered_[0] > 0 && numbered_[0] >= numbered_[1];
  }
  [[nodiscard]] Group finish(bool from_zero, KnownRates& known);

  void archive(auto& each) {
    each.by_enumerator(outcomes_, 5);
    each(numbered_, labels_, fenced_pure_, questions_, loners_);
    each.since(3, spending_);
  }

 private:
  struct Occurrences {
    std::uint64_t primary = 0;
    std::uint64_t cause = 0;
    std::uint64_t any = 0;
    std::uint64_t hidden = 0;

    void archive(auto& each) { each(primary, cause, any, hidden); }
  };

  std::array<std::uint64_t, outcome_count> outcomes_{};
  std::array<std::uint64_t, 2> numbered_{};  // Attempts numbered 0 and 1.
  std::map<Label, Occurrences> labels_;
  std::uint64_t fenced_pure_ = 0;
  Ledger questions_;
  std::map<std::uint32_t, std::uint64_t> loners_;  // Attempts without a question, by kind.
  Spending spending_;
};

/// The counts of a log, by group.
class GroupCounts {
 public:
  struct Finished {
    Group total;
    /// In the order of their keys.
    std::vector<Group> groups;
  };

  void add(const GroupKey& key, const Attempt& attempt);
  [[nodiscard]] Spending& spending(const GroupKey& key) { return groups_[key].spending(); }
  void merge(const GroupCounts& other);
  [[nodiscard]] Finished finish();

  void archive(auto& each) { each(groups_); }

 private:
  std::map<GroupKey, Counts> groups_;
};

}  // namespace holdform::statistics
