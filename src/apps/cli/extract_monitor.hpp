#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "batch/batch.hpp"
#include "cli/command.hpp"
#include "cli/progress.hpp"

namespace holdform::cli {

/// While it lives, the first Ctrl-C or request to terminate is only noted.
class DeferredInterrupt {
 public:
  DeferredInterrupt();
  DeferredInterrupt(const DeferredInterrupt&) = delete;
  DeferredInterrupt& operator=(const DeferredInterrupt&) = delete;
  /// The signal that was noted takes its course now.
  ~DeferredInterrupt();

  [[nodiscard]] static bool noted();
};

/// Shows a batch as it runs, and sums it up.
class BatchMonitor final : public batch::Watcher {
 public:
  /// `tally` must outlive the monitor.
  explicit BatchMonitor(const batch::Tally& tally) : tally_(tally) {}

  bool goes_on(const batch::Progress& progress) override;
  void notice(std::string_view message) override;
  void failed(std::string_view id_json, const exchange::Error& error) override;
  void rescue(std::string_view line) override;

  /// Prints the summary, and returns the worst status.
  [[nodiscard]] ExitStatus conclude(const batch::Progress& progress, bool as_json);

 private:
  [[nodiscard]] double seconds() const;
  [[nodiscard]] std::string summary(const batch::Progress& progress) const;
  [[nodiscard]] std::string summary_json(const batch::Progress& progress) const;

  const batch::Tally& tally_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  DeferredInterrupt interrupt_;
  ProgressBar bar_;
  std::size_t failures_ = 0;
  std::size_t rescued_ = 0;
  bool stopping_ = false;
};

}  // namespace holdform::cli
