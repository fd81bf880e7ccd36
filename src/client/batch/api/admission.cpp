#include "batch/api/admission.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace holdform::batch::api {

namespace {

/// Far more than stands around the lines in any POST.
constexpr std::uint64_t bytes_around_lines = 4096;
/// Someone else may have filled the queue for a while, so a larger job is tried after so many.
constexpr unsigned jobs_before_doubling = 4;
/// After so many jobs that were each refused for some request, the fault is taken to lie with all.
constexpr unsigned most_partial_refusals = 10;

Response failed_response(const Reply& reply) {
  return {.status = reply.status, .failure = provider::classify(reply.status, {}, reply.body, {})};
}

}  // namespace

bool Admission::allows(const std::string& model) const {
  if (remote_.is_stopping() || net::Clock::now() < not_before_) return false;
  const auto room = rooms_.find(model);
  return room == rooms_.end() || !room->second.is_tight || !remote_.has_watched_job(model);
}

std::uint64_t Admission::most_bytes(const Service& service) const {
  const std::uint64_t stated = service.limits().bytes - bytes_around_lines;
  const auto room = rooms_.find(service.target().label());
  return room == rooms_.end() || room->second.bytes == 0 ? stated
                                                         : std::min(room->second.bytes, stated);
}

void Admission::note_run(const JobState& job) {
  partial_refusals_ = 0;
  Room& room = rooms_[job.model];
  if (!room.is_tight || ++room.jobs_run < jobs_before_doubling) return;
  room.jobs_run = 0;
  if (room.bytes < remote_.services.at(job.model)->limits().bytes) room.bytes *= 2;
}

void Admission::note_failure(const Service& service, const Response& response, std::size_t requests,
                             std::uint64_t bytes) {
  const provider::Failure& failure = response.failure.value();
  const std::string model = service.target().label();
  const unsigned budget = remote_.plan.options().max_transport_retries;
  const auto wait = failure.delay.value_or(
      std::min(exchange::back_off(std::min(failures_, budget) + 1, jitter_), remote_.poll));
  not_before_ = net::Clock::now() + wait;
  if (wait <= exchange::longest_wait) {
    if (++failures_ <= budget) {
      return remote_.tell(model, fmt::format("sending a job failed ({}); retry {} of {}",
                                             remote_.words_of(response), failures_, budget));
    }
    // A full queue and a rate limit look the same, but only the second passes by itself.
    if (response.status == 429 && make_room(model, requests, bytes)) return;
  }
  remote_.supervisor.stop(remote_.error_of(service, "send a job", response));
}

bool Admission::halve(const std::string& model, std::size_t requests, std::uint64_t bytes) {
  if (requests == 1) return false;
  Room& room = rooms_[model];
  room.bytes = bytes / 2;
  room.jobs_run = 0;
  remote_.tell(model, fmt::format("a job of {} is more than the provider takes; halving it",
                                  requests_in_words(requests)));
  return true;
}

bool Admission::make_room(const std::string& model, std::size_t requests, std::uint64_t bytes) {
  rooms_[model].is_tight = true;
  if (!remote_.has_watched_job(model)) return halve(model, requests, bytes);
  remote_.tell(model, "the provider's queue is full; further jobs go one at a time");
  return true;
}

void Admission::take_lack_of_room(const JobState& job, const Reply& reply) {
  const std::size_t requests = job.requests.size();
  remote_.close(job);
  if (make_room(job.model, requests, job.bytes)) return;
  remote_.supervisor.stop(
      remote_.error_of(*remote_.services.at(job.model), "queue a job", failed_response(reply)));
}

void Admission::take_refusal(const JobState& job, const Reply& reply,
                             const std::map<std::size_t, Reply>& blamed) {
  const provider::FailureKind kind = failed_response(reply).failure.value().kind;
  const bool may_be_partial =
      kind == provider::FailureKind::other || kind == provider::FailureKind::input_too_long;
  const bool names_requests = !blamed.empty() && blamed.rbegin()->first < job.requests.size();
  if (may_be_partial && names_requests && ++partial_refusals_ <= most_partial_refusals) {
    for (const auto& [place, own] : blamed) remote_.keep_reply(job, place, own);
  } else {
    remote_.keep_for_the_rest(job, reply);
  }
  remote_.close(job);
}

}  // namespace holdform::batch::api
