#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "advice/remedy.hpp"
#include "statistics/attempt.hpp"
#include "statistics/money.hpp"

namespace holdform::statistics {

/// Sums what the attempts of one group took.
class Spending {
 public:
  void add(const Attempt& attempt);
  /// For an attempt that `remedy` alone would save.
  void add_saving(advice::Remedy remedy, const Spend& spend) { saved_[remedy] += spend; }
  void merge(const Spending& other);

  /// `attempts` counts those without figures too.
  [[nodiscard]] std::optional<Money> finish(std::uint64_t attempts) const;

  void archive(auto& each) { each(spent_, lost_, saved_); }

 private:
  Spend spent_;
  std::map<Label, Spend> lost_;
  std::map<advice::Remedy, Spend> saved_;
};

}  // namespace holdform::statistics
