#include "batch/api/job_watcher.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace holdform::batch::api {

namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

/// A job takes hours, and should outlast an outage of minutes.
constexpr unsigned looks_for_each_retry = 12;
/// A download may be cut off with no sign of it, and asking again costs more than fetching again.
constexpr unsigned most_short_downloads = 3;

/// How long a job may take to show in the list.
milliseconds time_to_show(milliseconds poll, bool had_reply) {
  return std::clamp<milliseconds>(4 * poll, seconds(had_reply ? 2 : 10), seconds(120));
}

}  // namespace

void JobWatcher::note_sent() {
  interval_ = starts_quickly_ ? seconds(1) : remote_.poll;
  next_look_ = net::Clock::now() + interval_;
  show_progress();
}

void JobWatcher::note_doubt(const JobState& job, int status) {
  Watch& watch = watches_[job.number];
  if (status > 0) watch.failed_at = unix_milliseconds();
  watch.was_turned_down = status == 500 || status == 503 || status == 529;
  note_sent();
}

void JobWatcher::look() {
  for (const JobState& job : remote_.state.jobs()) {
    if (remote_.is_stopping()) break;
    if (!remote_.is_watched(job)) continue;
    if (!remote_.services.contains(job.model)) {
      set_aside(job, {.message = fmt::format("{} is not among the models now", job.model)});
      continue;
    }
    Watch& watch = watches_[job.number];
    if (job.id.empty()) search(job, watch);
    if (!job.id.empty()) poll(job, watch);
    show_progress();
  }
  interval_ = starts_quickly_ ? std::min(2 * interval_, remote_.poll) : remote_.poll;
  next_look_ = std::max(next_look_, net::Clock::now() + interval_);
}

void JobWatcher::search(const JobState& job, Watch& watch) {
  const milliseconds waited(unix_milliseconds() - watch.failed_at.value_or(job.sent_at));
  const std::string size = requests_in_words(job.requests.size());
  remote_.tell(job.model, fmt::format("a job of {} may have been made; looking for it", size));
  const JobSearch::Finding finding = watch.search.look(remote_, job);
  if (finding.failed) {
    constexpr std::string_view doing = "find out whether the job was made";
    if (!finding.lacks_list) return take_failure(job, doing, *finding.failed);
    // No later run could learn more than the error has told.
    if (watch.was_turned_down) return remote_.close(job);
    exchange::Error error =
        remote_.error_of(*remote_.services.at(job.model), doing, *finding.failed);
    error.message += " (the base URL serves no list of jobs)";
    return set_aside(job, error);
  }
  watch.failed_looks = 0;
  if (!finding.id.empty()) {
    remote_.state.confirm_job(job, finding.id);
    admission_.note_made();
    remote_.tell(job.model, fmt::format("found job {} with {}", job.id, size));
  } else if (finding.undecided) {
    watch.done = finding.undecided->done;
    remote_.tell(job.model, fmt::format("job {} may be the one; its results will tell",
                                        finding.undecided->id));
  } else if (waited >= time_to_show(remote_.poll, watch.failed_at.has_value())) {
    remote_.close(job);
  }
}

void JobWatcher::poll(const JobState& job, Watch& watch) {
  const Service& service = *remote_.services.at(job.model);
  Oddities found;
  const Response response =
      remote_.connection.get(service.target(), service.status_url(job.id),
                             [&](std::string_view text) { take_result(job, text, false, found); });
  if (response.failure) return take_failure(job, "read the job's status", response);
  const JobStatus status = service.read_status(response.root());
  if (status.id.empty()) {
    return take_failure(job, "read the job's status",
                        {.failure = {{.retry = true, .message = "the reply is about no job"}}});
  }
  watch.done = status.done;
  if (status.has_ended && !download(job, status, found)) return;
  watch.failed_looks = 0;
  if (!status.has_ended) return;

  const bool seems_short = job.answered < job.requests.size() && !status.failure &&
                           !status.is_archived &&
                           (found.unreadable || job.answered < status.done ||
                            !(status.has_expired || status.was_cancelled));
  if (seems_short && ++watch.short_downloads < most_short_downloads) return;
  if (found.foreign && job.answered == 0) {
    // A further job would be paid for, and fare no better.
    return set_aside(job,
                     {.message = job.model + ": none of the results names a request of the job"});
  }
  conclude(job, status);
}

bool JobWatcher::download(const JobState& job, const JobStatus& status, Oddities& found) {
  const Service& service = *remote_.services.at(job.model);
  const auto take = [&](std::string_view line) {
    take_result(job, line, status.was_cancelled, found);
    return true;
  };
  for (const std::string& url : status.result_urls) {
    if (job.answered == job.requests.size()) break;
    const Response response = remote_.download(service, url, take);
    if (response.failure) {
      take_failure(job, "fetch the job's results", response);
      return false;
    }
  }
  return true;
}

void JobWatcher::take_result(const JobState& job, std::string_view text, bool was_cancelled,
                             Oddities& found) {
  if (document_.read(text)) {
    found.unreadable = true;
    return;
  }
  RequestResult result = remote_.services.at(job.model)->read_result({document_.root(), text});
  const std::optional<std::size_t> place = job.place_of(result.request_name);
  found.foreign = found.foreign || !place;
  if (!place || job.requests[*place].is_answered) return;
  result.reply.is_final = was_cancelled && result.reply.status == 0;
  remote_.keep_reply(job, *place, std::move(result.reply));
}

void JobWatcher::conclude(const JobState& job, const JobStatus& status) {
  if (status.failure && status.failure->status > 0 && job.answered == 0) {
    if (status.lacked_room) return admission_.take_lack_of_room(job, *status.failure);
    remote_.tell(job.model, fmt::format("job {} has failed", job.id));
    return admission_.take_refusal(job, *status.failure, status.blamed);
  }
  remote_.tell(job.model, fmt::format("job {} has {}, with results for {} of {}", job.id,
                                      status.has_expired ? "expired" : "ended", job.answered,
                                      requests_in_words(job.requests.size())));
  Reply missing{.body = "the job has no result for this request"};
  if (status.failure && status.failure->status == 0) missing = *status.failure;
  if (status.has_expired) missing = expired_reply();
  if (status.was_cancelled) missing = cancelled_reply();
  missing.is_final = status.was_cancelled;
  remote_.keep_for_the_rest(job, missing);
  remote_.close(job);
  admission_.note_run(job);
  if (!status.was_cancelled) return;
  // Whoever cancelled it does not want it sent again behind their back.
  remote_.supervisor.stop(exchange::Error{
      .message = remote_.plan.redact_data(
          fmt::format("{}: job {} was cancelled, so nothing more is sent", job.model, job.id))});
}

void JobWatcher::take_failure(const JobState& job, std::string_view doing,
                              const Response& response) {
  const provider::Failure& failure = response.failure.value();
  const unsigned budget = looks_for_each_retry * remote_.plan.options().max_transport_retries;
  if (!failure.retry || ++watches_[job.number].failed_looks > budget) {
    return set_aside(job, remote_.error_of(*remote_.services.at(job.model), doing, response));
  }
  if (watches_[job.number].failed_looks == 1) {
    remote_.tell(job.model,
                 fmt::format("cannot {} ({}); trying again", doing, remote_.words_of(response)));
  }
  const milliseconds wait =
      std::min(failure.delay.value_or(milliseconds()), exchange::longest_wait);
  next_look_ = std::max(next_look_, net::Clock::now() + wait);
}

void JobWatcher::set_aside(const JobState& job, const exchange::Error& error) {
  remote_.set_aside.insert(job.number);
  remote_.supervisor.report_failure(
      remote_.plan.redact_data("job " + (job.id.empty() ? job.name : job.id)), error);
  remote_.supervisor.observer().notice(fmt::format(
      "The requests of a job that cannot be read may be paid for, so they are not sent again. Use "
      "the key and address that made it; or, if it is gone, remove {} to ask anew.",
      remote_.state.path().string()));
}

void JobWatcher::show_progress() {
  RemoteWork work;
  for (const JobState& job : remote_.state.jobs()) {
    if (!job.is_open) continue;
    ++work.jobs;
    work.requests += job.requests.size();
    work.done += std::min<std::uint64_t>(watches_[job.number].done, job.requests.size());
  }
  remote_.supervisor.set_remote_work(work);
}

}  // namespace holdform::batch::api
