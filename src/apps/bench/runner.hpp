// The job of `bench`: make the runs of a grid that its journal does not hold.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "batch/supervisor.hpp"
#include "bench/cell.hpp"

namespace holdform::bench {

/// Whether the journal's holdform arm was begun by a release that had no other way to send limits.
[[nodiscard]] bool always_enforced_limits(const batch::Journal& journal);

class Runner final : public batch::Job {
 public:
  /// Fills `grid` from `journal`, which may be null. The references must outlive the runner.
  Runner(Grid& grid, const batch::Journal* journal, batch::Supervisor& supervisor);

  std::optional<exchange::Task> next() override;
  void advanced(exchange::Task& task, const batch::Attempts& attempts, bool finished) override;

 private:
  /// One run of one cell.
  struct Trial {
    Cell* cell;
    std::size_t index;
    unsigned times_resent = 0;

    [[nodiscard]] RunResult& result() const { return cell->results[index]; }
  };

  void resume(const batch::Journal& journal);
  [[nodiscard]] exchange::Task start(const Trial& trial);
  /// Returns whether the trial will be sent again.
  [[nodiscard]] bool resend_later(Trial trial, const exchange::Error& error);
  void conclude(const exchange::Task& task, const Trial& trial);

  batch::Supervisor& supervisor_;
  std::uint64_t seed_ = batch::random_seed();
  std::deque<Trial> waiting_;
  /// These go first, once their time has come.
  std::deque<Trial> to_resend_;
  net::Clock::time_point resend_at_;
  /// By key, as are the journal's lines of runs that an earlier process left unfinished.
  std::map<std::string, Trial> running_;
  std::map<std::string, std::vector<std::string>> earlier_lines_;
};

}  // namespace holdform::bench
