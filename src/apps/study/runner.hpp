// The job of `study`: take every open run through its remaining steps. A run whose call got no
// answer stays open.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "batch/supervisor.hpp"
#include "study/runs.hpp"

namespace holdform::study {

/// The references must outlive it.
class Runner final : public batch::Job {
 public:
  Runner(const Design& design, std::vector<Run>& runs, batch::Supervisor& supervisor);

  std::optional<exchange::Task> next() override;
  void advanced(exchange::Task& task, const batch::Attempts& attempts, bool finished) override;

 private:
  struct RunningStep {
    Run* run = nullptr;
    json::Document variables;
  };

  [[nodiscard]] exchange::Task begin_step(Run& run);
  void record(const exchange::Attempt& attempt, Run& run);
  void note_error(const Run& run, const exchange::Error& error);

  const Design& design_;
  batch::Supervisor& supervisor_;
  std::deque<Run*> waiting_;
  std::map<std::string, RunningStep> running_;
  std::map<const exchange::Plan*, exchange::Run> plan_runs_;
  std::uint64_t seed_ = batch::random_seed();
};

}  // namespace holdform::study
