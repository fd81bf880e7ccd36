#include "batch/api/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <tuple>
#include <utility>

#include "batch/digest.hpp"

namespace holdform::batch::api {

namespace {

const JobState* first_job_of(const StateFile& state, const PromptState* known) {
  if (known == nullptr || known->answered.empty()) return nullptr;
  return &state.jobs()[known->answered.front().job];
}

/// The journal's `run_id` is made from it, so it is the same in every round.
exchange::Task task_for(exchange::Run& run, exchange::Prompt prompt, const JobState* first_job) {
  const Digest seed = Digest().add(first_job != nullptr ? first_job->name : "").add(prompt.id);
  return {run, std::move(prompt), seed.number()};
}

/// An answer that held a key must be withheld, and not be given out with "[redacted]" in it. The
/// exchange does that if it sees any key. False if none is at hand.
bool put_back_a_key(const exchange::Plan& plan, std::string& body) {
  constexpr std::string_view gap = "[redacted]";
  for (const exchange::Model& model : plan.models()) {
    std::vector<std::string> keys = model.target.secrets;
    if (model.target.credentials) {
      const auto issued = model.target.credentials->secrets();
      keys.insert(keys.end(), issued->begin(), issued->end());
    }
    for (const std::string& key : keys) {
      if (!plan.holds_key(key) || key.find_first_of("\"\\") != std::string::npos) continue;
      for (std::size_t at = 0; (at = body.find(gap, at)) != std::string::npos; at += key.size()) {
        body.replace(at, gap.size(), key);
      }
      return true;
    }
  }
  return false;
}

}  // namespace

Replay::Replay(const exchange::Plan& plan, exchange::Prompt prompt, const StateFile& state,
               const PromptState* known)
    : run_(plan), task_(task_for(run_, std::move(prompt), first_job_of(state, known))) {
  const JobState* const first_job = first_job_of(state, known);
  if (first_job != nullptr) now_ = exchange::Instant(first_job->sent_at);
  begin_exchanges();
  if (first_job == nullptr) return;
  // The oldest is the next that is wanted, unless the budgets were changed since it was asked for.
  std::list<SentRequest> unused(known->answered.begin(), known->answered.end());
  for (auto request = unused.begin(); request != unused.end();) {
    if (offer(state, *request)) {
      unused.erase(request);
      request = unused.begin();
    } else {
      ++request;
    }
  }
}

bool Replay::offer(const StateFile& state, const SentRequest& request) {
  const JobState& job = state.jobs()[request.job];
  const auto found = std::ranges::find_if(wanted_, [&](const Wanted& wanted) {
    return wanted.asker == job.requests[request.place].asker && wanted.model == job.model;
  });
  if (found == wanted_.end()) return false;
  const std::size_t exchange = found->exchange;
  wanted_.erase(found);
  follow(exchange, deliver(exchange, state.read_reply(request)));
  begin_exchanges();
  return true;
}

exchange::Action Replay::deliver(std::size_t exchange, StoredReply stored) {
  now_ = std::max(now_, exchange::Instant(stored.time));
  Reply& reply = stored.reply;
  if (stored.held_key && !put_back_a_key(task_.plan(), reply.body)) {
    reply = {.body = "the answer held a key, and is withheld", .is_final = true};
  }
  if (reply.status == 0) {
    return task_.advance(exchange, exchange::Fault{reply.body, !reply.is_final}, now_);
  }
  exchange::Head head{.status = reply.status, .unix_time = stored.time / 1000};
  if (!reply.request_id.empty()) head.headers.push_back({"x-request-id", reply.request_id});
  std::ignore = task_.advance(exchange, head, now_);
  std::ignore = task_.advance(exchange, exchange::Body{reply.body}, now_);
  return task_.advance(exchange, exchange::End{}, now_);
}

void Replay::follow(std::size_t exchange, exchange::Action action) {
  while (const auto* wait = std::get_if<exchange::WaitUntil>(&action)) {
    now_ = std::max(now_, wait->when);
    action = task_.advance(exchange, exchange::Timer{}, now_);
  }
  auto* const send = std::get_if<exchange::Send>(&action);
  if (send == nullptr) return;
  const exchange::Exchange& asking = task_.exchange(exchange);
  std::string asker = std::to_string(asking.prompt().opinion);
  if (const auto& part = asking.prompt().part)
    asker += fmt::format(":{}-{}", part->start, part->end);
  wanted_.push_back(
      {exchange, asking.model().target.label(), std::move(asker), std::move(send->request.body)});
}

void Replay::begin_exchanges() {
  while (auto step = task_.next(now_)) follow(step->exchange, std::move(step->action));
}

}  // namespace holdform::batch::api
