// Each exchange that is under way has a slot, whose number tags its HTTP call. At any moment it is
// waiting for a key, waiting for bytes in the transport, or asleep until a time. One loop fills the
// free slots, wakes the sleepers and hands out what has arrived, and each of those steps ends by
// performing the action that the task returns. A free slot goes to a task that has begun before it
// goes to a new one, which bounds the memory.
#include "net/driver.hpp"

#include <algorithm>
#include <deque>
#include <list>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "net/authoriser.hpp"
#include "net/transport.hpp"

namespace holdform::net {

namespace {

using exchange::Action;
using exchange::Instant;
using exchange::Task;

constexpr std::chrono::milliseconds key_poll_interval{5};

Instant steady_now() {
  return std::chrono::duration_cast<Instant>(Clock::now().time_since_epoch());
}

HttpRequest to_http_request(provider::Request request, bool streamed) {
  HttpRequest http{
      .url = std::move(request.url), .body = std::move(request.body), .streamed = streamed};
  for (provider::Header& header : request.headers) {
    http.headers.emplace_back(std::move(header.name), std::move(header.value));
  }
  return http;
}

struct OpenTask {
  Task task;
  bool is_candidate = true;
};

/// One exchange of a task.
struct Slot {
  std::list<OpenTask>::iterator owner;
  std::size_t exchange = 0;

  [[nodiscard]] Task& task() const { return owner->task; }
  [[nodiscard]] Action advance(const exchange::Event& event, Instant now) const {
    return task().advance(exchange, event, now);
  }
};

Action deliver(const Arrival& arrival, const Slot& to) {
  const Instant now = steady_now();
  if (arrival.status >= 200 && !arrival.lasting) {
    if (!arrival.continues) {
      exchange::Head head{.status = arrival.status, .unix_time = unix_time()};
      for (const auto& [name, value] : arrival.headers) head.headers.push_back({name, value});
      std::ignore = to.advance(head, now);
    }
    Action action = to.advance(exchange::Body{arrival.body}, now);
    if (!arrival.is_last) return action;
    if (arrival.fault.empty()) return to.advance(exchange::End{}, now);
  }
  return to.advance(exchange::Fault{arrival.fault, !arrival.lasting}, now);
}

class Driver {
 public:
  Driver(Work& work, const Limits& limits)
      : work_(work), transport_(limits), slots_(limits.connections), free_(limits.connections) {
    std::iota(free_.rbegin(), free_.rend(), std::size_t{0});
  }

  void run() {
    while (true) {
      fill_slots();
      wake_sleepers();
      take_keys();
      if (free_.size() == slots_.size()) {
        if (stopping()) return cancel_all();
        if (!more_work_ && tasks_.empty()) return;
      } else if (deadline_ && steady_now() >= *deadline_) {
        return cancel_all();
      } else {
        take_replies();
      }
    }
  }

 private:
  using Owner = std::list<OpenTask>::iterator;

  bool stopping() {
    if (const auto grace = work_.wants_stop()) {
      deadline_ = std::min(deadline_.value_or(Instant::max()), steady_now() + *grace);
    }
    return deadline_.has_value();
  }

  void fill_slots() {
    while (!stopping() && !free_.empty() && (!candidates_.empty() || open_task())) {
      const Owner owner = candidates_.front();
      std::optional<exchange::Step> step = owner->task.next(steady_now());
      if (step) {
        const std::size_t slot = free_.back();
        free_.pop_back();
        slots_[slot] = {owner, step->exchange};
        perform(slot, std::move(step->action));
      } else {
        candidates_.pop_front();
        owner->is_candidate = false;
        report(owner);
      }
    }
  }

  bool open_task() {
    std::optional<Task> task = more_work_ ? work_.next() : std::nullopt;
    more_work_ = task.has_value();
    if (task) candidates_.push_back(tasks_.insert(tasks_.end(), {std::move(*task)}));
    return more_work_;
  }

  void wake_sleepers() {
    while (!sleepers_.empty() && (deadline_ || sleepers_.begin()->first <= steady_now())) {
      const std::size_t slot = sleepers_.extract(sleepers_.begin()).mapped();
      if (deadline_) {
        cancel(slot);
      } else {
        perform(slot, slots_[slot]->advance(exchange::Timer{}, steady_now()));
      }
    }
  }

  void take_keys() {
    if (without_key_.empty() || (!deadline_ && !authoriser_.poll())) return;
    for (auto& [slot, waiting] : std::exchange(without_key_, {})) {
      if (deadline_) {
        cancel(slot);
      } else {
        send(slot, std::move(waiting));
      }
    }
  }

  void take_replies() {
    auto longest = sleepers_.empty() ? Instant::max() : sleepers_.begin()->first - steady_now();
    if (!without_key_.empty()) longest = std::min(longest, key_poll_interval);
    for (const Arrival& arrival : transport_.wait(longest)) {
      const std::size_t slot = arrival.tag;
      Action action = deliver(arrival, *slots_[slot]);
      if (std::holds_alternative<exchange::CloseStream>(action)) {
        transport_.close_stream(slot);
        action = slots_[slot]->advance(exchange::End{}, steady_now());
      }
      if (!std::holds_alternative<exchange::Listen>(action)) perform(slot, std::move(action));
    }
  }

  void perform(std::size_t slot, Action action) {
    if (std::holds_alternative<exchange::Finished>(action)) return release(slot);
    work_.advanced(slots_[slot]->task(), false);
    if (stopping()) return cancel(slot);
    if (auto* sending = std::get_if<exchange::Send>(&action))
      return send(slot, std::move(*sending));
    sleepers_.emplace(std::get<exchange::WaitUntil>(action).when, slot);
  }

  void send(std::size_t slot, exchange::Send sending) {
    const Authoriser::Status key =
        sending.authorisation ? authoriser_.authorise(*sending.authorisation, sending.request)
                              : Authoriser::Status::ready;
    if (key == Authoriser::Status::waiting) {
      without_key_.emplace_back(slot, std::move(sending));
    } else if (key == Authoriser::Status::failed) {
      perform(slot, slots_[slot]->advance(exchange::Fault{}, steady_now()));
    } else if (work_.may_send()) {
      const exchange::Plan& plan = slots_[slot]->task().exchange(slots_[slot]->exchange).plan();
      transport_.start(slot, to_http_request(std::move(sending.request), plan.options().stream),
                       plan.answer_types()[0].schema);
    } else {
      cancel(slot);
    }
  }

  void cancel(std::size_t slot) {
    std::ignore = slots_[slot]->advance(exchange::Cancel{}, steady_now());
    release(slot);
  }

  void cancel_all() {
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
      if (slots_[slot]) cancel(slot);
    }
    while (!tasks_.empty()) {
      tasks_.front().task.stop(steady_now());
      report(tasks_.begin());
    }
  }

  void release(std::size_t slot) {
    const Owner owner = slots_[slot]->owner;
    slots_[slot].reset();
    free_.push_back(slot);
    if (!owner->task.is_finished() && !std::exchange(owner->is_candidate, true)) {
      candidates_.push_back(owner);
    }
    report(owner);
  }

  void report(Owner owner) {
    const bool finished = owner->task.is_finished();
    work_.advanced(owner->task, finished);
    if (!finished) return;
    if (owner->is_candidate) std::erase(candidates_, owner);
    tasks_.erase(owner);
    more_work_ = true;
  }

  Work& work_;
  Transport transport_;
  std::list<OpenTask> tasks_;
  /// The tasks that may have work for a free slot.
  std::deque<Owner> candidates_;
  std::vector<std::optional<Slot>> slots_;
  std::vector<std::size_t> free_;
  std::multimap<Instant, std::size_t> sleepers_;
  Authoriser authoriser_;
  /// The requests that wait for a key, each with its slot.
  std::vector<std::pair<std::size_t, exchange::Send>> without_key_;
  std::optional<Instant> deadline_;
  bool more_work_ = true;
};

}  // namespace

void drive(Work& work, const Limits& limits) {
  Driver(work, limits).run();
}

}  // namespace holdform::net
