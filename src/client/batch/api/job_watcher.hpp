// Follows the open jobs, and stores the results of those that have ended.
//
// A job is closed only when it is certain that nothing more can be had from it. One that cannot be
// reached stays open, since another key or a later run may reach it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "batch/api/admission.hpp"
#include "batch/api/job_search.hpp"
#include "batch/api/remote.hpp"

namespace holdform::batch::api {

class JobWatcher {
 public:
  /// With `starts_quickly`, the first looks at a new job come sooner than Remote::poll.
  JobWatcher(Remote& remote, Admission& admission, bool starts_quickly)
      : remote_(remote), admission_(admission), starts_quickly_(starts_quickly) {}

  [[nodiscard]] net::Clock::time_point next_look() const { return next_look_; }
  /// At every job, once.
  void look();

  /// Tells the supervisor of the jobs that are open.
  void show_progress();

  void note_sent();
  /// The call that was to make the job has failed, and may have made it all the same.
  /// `status` is 0 if no reply began.
  void note_doubt(const JobState& job, int status);

 private:
  struct Watch {
    std::uint64_t done = 0;
    /// In a row.
    unsigned failed_looks = 0;
    unsigned short_downloads = 0;
    /// When the provider answered the call that was to make the job with an error of its own.
    std::optional<std::int64_t> failed_at;
    /// Whether that was a server's own failure, and not a gateway's that gave up waiting.
    bool was_turned_down = false;
    JobSearch search;
  };
  /// What one look found beside the results.
  struct Oddities {
    bool unreadable = false;
    bool foreign = false;
  };

  void search(const JobState& job, Watch& watch);
  void poll(const JobState& job, Watch& watch);
  [[nodiscard]] bool download(const JobState& job, const JobStatus& status, Oddities& found);
  void take_result(const JobState& job, std::string_view text, bool was_cancelled, Oddities& found);
  void conclude(const JobState& job, const JobStatus& status);
  void take_failure(const JobState& job, std::string_view doing, const Response& response);
  void set_aside(const JobState& job, const exchange::Error& error);

  Remote& remote_;
  Admission& admission_;
  bool starts_quickly_;
  std::map<std::size_t, Watch> watches_;
  json::Document document_;
  std::chrono::milliseconds interval_ = std::chrono::seconds(1);
  net::Clock::time_point next_look_;
};

}  // namespace holdform::batch::api
