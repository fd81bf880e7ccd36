#pragma once

#include <chrono>
#include <string>

#include "batch/results.hpp"
#include "cli/monitor.hpp"

namespace holdform::cli {

/// How far a batch of `extract` has got, since this object was made.
class BatchSummary {
 public:
  /// `tally` must outlive the summary.
  explicit BatchSummary(const batch::Tally& tally) : tally_(tally) {}

  [[nodiscard]] Monitor::Bar bar(const batch::Progress& progress) const;
  [[nodiscard]] std::string to_text(const batch::Progress& progress) const;
  [[nodiscard]] std::string to_json(const batch::Progress& progress) const;

 private:
  [[nodiscard]] double seconds() const;

  const batch::Tally& tally_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace holdform::cli
