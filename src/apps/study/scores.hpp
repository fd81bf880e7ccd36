// Holds the value of each run's last step against the right answer of its question.
#pragma once

#include <optional>

#include "statistics/accuracy.hpp"
#include "study/runs.hpp"

namespace holdform::study {

struct RunScore {
  statistics::Scores values;
  bool is_perfect = false;
};

/// Nothing if the question has no right answer. A run that failed misses everything.
[[nodiscard]] std::optional<RunScore> score_run(const Design& design, const Run& run);
/// Of the runs of one arm, each of which is a cluster.
[[nodiscard]] statistics::Accuracy accuracy_of(const std::vector<RunScore>& scores);

}  // namespace holdform::study
