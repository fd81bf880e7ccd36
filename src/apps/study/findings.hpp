// What a study found, as plain data. Only runs that have ended count.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "statistics/accuracy.hpp"
#include "study/runs.hpp"

namespace holdform::study {

struct ArmTotals {
  const Arm* arm = nullptr;
  std::uint64_t runs = 0;
  std::uint64_t completed = 0;
  std::uint64_t calls = 0;
  std::uint64_t tokens = 0;
  Mix mix;
  /// Absent without right answers.
  std::optional<statistics::Accuracy> accuracy;
};

/// The second arm's figure less the first's, with its 95% interval. What would divide by zero is
/// NaN, as are both ends if any resample would.
struct Difference {
  double value;
  double low;
  double high;

  /// 1 or -1 if the interval lies on that side of zero; else 0.
  [[nodiscard]] int sign() const { return int(low > 0) - int(high < 0); }
};

/// Shares of the first answers, at the steps that both arms reached.
struct Violations {
  Difference seen;
  Difference hidden;
  Difference all;

  /// Whether violations moved between hidden and seen, with no sign of more where more are seen.
  [[nodiscard]] bool only_uncovered() const {
    return seen.sign() != 0 && hidden.sign() == -seen.sign() && all.sign() != seen.sign();
  }
};

struct Pair {
  const Arm* first = nullptr;
  const Arm* second = nullptr;
  /// Indices into `factor_names`.
  std::vector<std::size_t> differ_in;
  /// Those that ended in both arms.
  std::size_t questions = 0;
  Difference completed;
  Difference calls_per_run;
  Difference calls_per_completed;
  Difference tokens_per_completed;
  /// For arms that differ in the prompt alone.
  std::optional<Violations> violations;
  /// The shares of right values and of perfect runs, if there are right answers.
  std::optional<Difference> accuracy;
  std::optional<Difference> perfect;
};

struct Findings {
  std::size_t questions = 0;
  std::size_t runs_left = 0;
  std::vector<ArmTotals> arms;
  std::vector<Pair> pairs;
};

/// `runs` are those of lay_out_runs.
[[nodiscard]] Findings summarize(const Design& design, const std::vector<Run>& runs);

}  // namespace holdform::study
