// When the next job may be sent and how large it may be, as learnt from those that were turned
// away.
//
// Besides its stated limits, a provider limits the tokens that an account may have queued, and no
// API tells how many that is. So all jobs are sent at once, until one finds no room. From then on
// they go one at a time, and one that finds no room even then is halved. None of that costs
// anything.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "batch/api/remote.hpp"
#include "exchange/policy.hpp"

namespace holdform::batch::api {

class Admission {
 public:
  explicit Admission(Remote& remote) : remote_(remote), jitter_(random_seed()) {}

  [[nodiscard]] bool allows(const std::string& model) const;
  /// For the lines of a job. A single request may have more.
  [[nodiscard]] std::uint64_t most_bytes(const Service& service) const;

  void note_made() { failures_ = 0; }
  /// A job was run.
  void note_run(const JobState& job);
  /// A call that sends a job of that size has failed in a way that may pass. It stops the run once
  /// the transport retries are spent.
  void note_failure(const Service& service, const Response& response, std::size_t requests,
                    std::uint64_t bytes);
  /// Returns false if there is no smaller job to try.
  [[nodiscard]] bool halve(const std::string& model, std::size_t requests, std::uint64_t bytes);

  // These two close the job, of which no request was run.

  void take_lack_of_room(const JobState& job, const Reply& reply);
  /// Each exchange that is to blame gets the error, and decides what follows from it.
  void take_refusal(const JobState& job, const Reply& reply,
                    const std::map<std::size_t, Reply>& blamed);

 private:
  struct Room {
    bool is_tight = false;
    /// 0 if only the stated limit is known.
    std::uint64_t bytes = 0;
    unsigned jobs_run = 0;
  };

  [[nodiscard]] bool make_room(const std::string& model, std::size_t requests, std::uint64_t bytes);

  Remote& remote_;
  exchange::Jitter jitter_;
  std::map<std::string, Room, std::less<>> rooms_;
  net::Clock::time_point not_before_;
  // Both count only those in a row.
  unsigned failures_ = 0;
  unsigned partial_refusals_ = 0;
};

}  // namespace holdform::batch::api
