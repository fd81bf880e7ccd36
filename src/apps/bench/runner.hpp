// Makes the runs of a grid that its journal does not hold.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "batch/call_cap.hpp"
#include "batch/journal.hpp"
#include "bench/cell.hpp"
#include "net/driver.hpp"

namespace holdform::bench {

class Runner final : private net::Work {
 public:
  struct Listener {
    std::function<void(std::string_view)> notice;
    /// Called many times a second, with the runs that are still to end.
    std::function<void(std::uint64_t)> progress;
  };

  /// Fills `grid` from `journal`, which may be null. Both must outlive the runner.
  Runner(Grid& grid, batch::Journal* journal, batch::CallCap cap, Listener listener);

  /// Returns the provider's error, if one stopped it. Throws FileError.
  [[nodiscard]] std::optional<exchange::Error> run(const net::Limits& limits);

 private:
  struct Job {
    Cell* cell;
    std::size_t index;
  };

  std::optional<exchange::Exchange> next() override;
  void advanced(exchange::Exchange& exchange, bool finished) override;
  std::optional<std::chrono::milliseconds> wants_stop() override;
  bool may_send() override { return cap_.take(); }

  void resume(const std::map<std::string, Job>& jobs);
  void conclude(const exchange::Exchange& exchange, const Job& job);
  void tell_once(const std::string& message);

  batch::Journal* journal_;
  batch::CallCap cap_;
  Listener listener_;
  std::uint64_t seed_;
  std::deque<Job> waiting_;
  /// By key, as are the journal's lines of runs that an earlier process left unfinished.
  std::map<std::string, Job> running_;
  std::map<std::string, std::vector<std::string>> earlier_lines_;
  std::set<std::string> told_;
  std::chrono::milliseconds grace_{};
  std::optional<exchange::Error> stopped_by_;
};

}  // namespace holdform::bench
