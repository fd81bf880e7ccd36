#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "batch/stop_signals.hpp"
#include "batch/supervisor.hpp"
#include "cli/command.hpp"
#include "cli/progress.hpp"

namespace holdform::cli {

/// Shows the job of `extract`, `study` or `bench` as it runs. A signal that stopped the job ends
/// the process when the monitor is destroyed.
class Monitor final : public batch::Observer {
 public:
  struct Bar {
    double share;
    std::string words;
  };

  /// `store` is what the user calls the file to which rescued lines belong.
  Monitor(std::string store, std::function<Bar(const batch::Progress&)> bar)
      : store_(std::move(store)), describe_(std::move(bar)) {}

  void show(const batch::Progress& progress) override;
  void notice(std::string_view message) override;
  void failed(std::string_view name, const exchange::Error& error) override;
  void rescue(std::string_view line) override;

  /// Ends the display. `job_status` counts unless the provider or a file failed.
  [[nodiscard]] ExitStatus conclude(const batch::Progress& progress, ExitStatus job_status);
  /// Then nothing else may go to standard output, so that it can be appended as it is.
  [[nodiscard]] bool has_rescued() const { return rescued_ > 0; }

 private:
  void tell_once(std::string_view message, void (*print)(std::string_view));
  void log_remote_work(const batch::Progress& progress);

  batch::StopSignals signals_;
  std::string store_;
  std::function<Bar(const batch::Progress&)> describe_;
  ProgressBar bar_;
  std::set<std::string, std::less<>> told_;
  std::optional<std::chrono::steady_clock::time_point> stopping_since_;
  std::chrono::steady_clock::time_point next_log_;
  std::uint64_t logged_done_ = 0;
  std::size_t failures_ = 0;
  std::size_t rescued_ = 0;
};

}  // namespace holdform::cli
