// Takes every open run through its remaining steps.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "batch/batch.hpp"
#include "batch/call_cap.hpp"
#include "study/runs.hpp"

namespace holdform::study {

/// The references must outlive it.
class Runner final : private net::Work {
 public:
  Runner(const Design& design, std::vector<Run>& runs, batch::Journal& journal, batch::CallCap& cap,
         batch::Watcher& watcher);

  /// A run whose call got no answer stays open.
  [[nodiscard]] batch::Progress run(const net::Limits& limits);

 private:
  struct Flight {
    Run* run = nullptr;
    json::Document variables;
  };

  std::optional<exchange::Exchange> next() override;
  void advanced(exchange::Exchange& exchange, bool finished) override;
  std::optional<std::chrono::milliseconds> wants_stop() override;
  bool may_send() override { return cap_.take(); }

  [[nodiscard]] exchange::Exchange begin_step(Run& run);
  void record(const exchange::Exchange& exchange, const exchange::Attempt& attempt, Run& run);
  void note_error(const Run& run, const exchange::Error& error);

  const Design& design_;
  batch::Journal& journal_;
  batch::CallCap& cap_;
  batch::Watcher& watcher_;
  std::deque<Run*> waiting_;
  std::map<std::string, Flight> flights_;
  std::map<const exchange::Plan*, exchange::Run> standings_;
  batch::Progress progress_;
  std::uint64_t seed_ = batch::random_seed();
  std::size_t errors_in_a_row_ = 0;
};

}  // namespace holdform::study
