// Looks for a job whose making was never confirmed, in the provider's list of jobs.
//
// A listed job is passed over only for what it shows: another mark, another size, or its age.
// OpenAI and Gemini show a mark of ours. Anthropic shows none, and a gateway may leave out marks
// and sizes. Then only a job's results can tell, because the names of our requests are random. So
// such a job is never taken for ours before it has ended, and ours is not sent again while it runs.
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
    /// Whether that is because the base URL serves no list at all.
    bool lacks_list = false;
  };

  [[nodiscard]] Finding look(Remote& remote, const JobState& job);

 private:
  [[nodiscard]] bool may_be(const Remote& remote, const JobState& job, const JobStatus& listed,
                            std::int64_t server_date) const;
  void examine(Remote& remote, const JobState& job, const std::string& id, Finding& finding);

  std::set<std::string> ruled_out_;
};

}  // namespace holdform::batch::api
