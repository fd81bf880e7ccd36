#pragma once

#include <cstddef>
#include <cstdint>

namespace holdform::rules {

/// Abandons a rule. Unlike an error, no `||` or `&&` can absorb it.
struct PastLimit {};

/// Charges work to a budget.
class StepCounter {
 public:
  explicit StepCounter(std::int64_t& steps) : steps_(&steps) {}

  void spend(std::uint64_t steps) const {
    *steps_ -= static_cast<std::int64_t>(steps);
    if (*steps_ < 0) throw PastLimit();
  }
  void read(std::size_t bytes) const { spend(1 + bytes / 16); }

 private:
  std::int64_t* steps_;
};

}  // namespace holdform::rules
