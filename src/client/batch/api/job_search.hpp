// Looks for a job whose making was never confirmed, in the provider's list of jobs.
//
// OpenAI and Gemini show a mark of ours there. Anthropic shows none, so any job of the same size
// that is not older may be the one. Only its results can tell, because the names of our requests
// are random. So such a job is never taken for ours before it has ended, and ours is not sent again
// while one of them still runs.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "batch/api/remote.hpp"

namespace holdform::batch::api {

class JobSearch {
 public:
  struct Finding {
    /// Empty if the job was not found.
    std::string id;
    /// A job that may be ours, and has not ended.
    std::optional<JobStatus> undecided;
    /// The call that kept the search from its end.
    std::optional<Response> failed;
  };

  [[nodiscard]] Finding look(Remote& remote, const JobState& job);

 private:
  [[nodiscard]] bool may_be(const Remote& remote, const JobState& job, const JobStatus& listed,
                            std::int64_t server_date) const;
  void examine(Remote& remote, const JobState& job, JobStatus listed, Finding& finding);
  void read_first_result(Remote& remote, const JobState& job, const JobStatus& listed,
                         Finding& finding);

  std::set<std::string> ruled_out_;
};

}  // namespace holdform::batch::api
