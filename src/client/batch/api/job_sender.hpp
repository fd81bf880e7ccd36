// Gathers requests into jobs, on disk, and sends each job that is full.
//
// No batch API takes an idempotency key, so a job must be known here before it can exist there. It
// goes into the state file just before the last bytes of the call that makes it. A kill before that
// leaves no job, and after a kill or a lost reply behind it, the JobWatcher looks for the job.
#pragma once

#include <map>
#include <set>
#include <string>

#include "batch/api/admission.hpp"
#include "batch/api/job_watcher.hpp"
#include "batch/api/remote.hpp"
#include "batch/api/replay.hpp"

namespace holdform::batch::api {

class JobSender {
 public:
  JobSender(Remote& remote, Admission& admission, JobWatcher& watcher)
      : remote_(remote), admission_(admission), watcher_(watcher) {}

  /// Begins a reading of the input.
  void begin_round() { held_back_.clear(); }
  /// If not, requests to the model are left for a later round.
  [[nodiscard]] bool takes(const std::string& model);
  void add(const std::string& id, Replay::Wanted request);
  /// Sends the jobs that are not full.
  void end_round();

  /// The models for which this round has left requests unsent.
  [[nodiscard]] const std::set<std::string>& held_back() const { return held_back_; }

 private:
  struct Draft {
    NewJob job;
    LineFile lines;
  };

  [[nodiscard]] Draft& draft_for(const std::string& model);
  void send_draft(const std::string& model);
  /// Returns whether the job was made.
  [[nodiscard]] bool send(const Service& service, Draft& draft);
  /// `opened` is null if the provider never had the whole request.
  void take_failure(const Service& service, const NewJob& job, const JobState* opened,
                    const Response& response);
  void take_lasting_failure(const Service& service, const NewJob& job, const JobState* opened,
                            const Response& response);

  Remote& remote_;
  Admission& admission_;
  JobWatcher& watcher_;
  std::map<std::string, Draft> drafts_;
  std::set<std::string> held_back_;
};

}  // namespace holdform::batch::api
