// `extract --batch-api`: the prompts of a batch go through the provider's batch API, in rounds.
//
// A round reads the input once. Each prompt that has no result and no request in flight is replayed
// (replay.hpp). Either it finishes, and its result is written as in a direct run, or it wants
// further requests, and those go into new jobs (job_sender.hpp). When a job has ended and its
// results are on disk (job_watcher.hpp), the next round begins.
//
//   const BatchApi api(plan, poll);
//   batch.check();
//   results.resume(journal);
//   api.run({batch, results, output}, supervisor, limits);
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include "batch/api/remote.hpp"
#include "batch/batch.hpp"

namespace holdform::batch::api {

class BatchApi {
 public:
  struct Files {
    Batch& batch;
    /// They have been resumed.
    Results& results;
    std::filesystem::path output;
  };

  /// Throws ConfigError if the plan cannot go through batch APIs. It must outlive this.
  BatchApi(const exchange::Plan& plan, std::optional<std::chrono::milliseconds> poll);

  /// Returns when every prompt has a result, or the run was stopped. Before anything is sent, it
  /// throws FileError if the requests of an earlier run do not fit this one.
  void run(const Files& files, Supervisor& supervisor, const net::Limits& limits) const;

 private:
  const exchange::Plan& plan_;
  std::optional<std::chrono::milliseconds> poll_;
  Services services_;
};

}  // namespace holdform::batch::api
