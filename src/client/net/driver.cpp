// Each exchange lives in a slot, whose number tags its HTTP call. At any moment it is either
// waiting for bytes in the transport or asleep until a time. One loop fills the free slots, wakes
// the sleepers and hands out what has arrived, and each of those steps ends by performing the
// action that the exchange returns.
#include "net/driver.hpp"

#include <algorithm>
#include <ctime>
#include <map>
#include <numeric>
#include <tuple>
#include <vector>

#include "net/transport.hpp"

namespace holdform::net {

namespace {

using exchange::Action;
using exchange::Exchange;
using exchange::Instant;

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

Action deliver(const Arrival& arrival, Exchange& to) {
  const Instant now = steady_now();
  if (arrival.status >= 200 && !arrival.lasting) {
    if (!arrival.continues) {
      exchange::Head head{.status = arrival.status, .unix_time = std::time(nullptr)};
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
      if (free_.size() == slots_.size()) {
        if (stopping() || !more_work_) return;
      } else if (deadline_ && steady_now() >= *deadline_) {
        return cancel_all();
      } else {
        take_replies();
      }
    }
  }

 private:
  bool stopping() {
    if (const auto grace = work_.wants_stop()) {
      deadline_ = std::min(deadline_.value_or(Instant::max()), steady_now() + *grace);
    }
    return deadline_.has_value();
  }

  void fill_slots() {
    while (!stopping() && more_work_ && !free_.empty()) {
      const std::size_t slot = free_.back();
      slots_[slot] = work_.next();
      more_work_ = slots_[slot].has_value();
      if (!more_work_) return;
      free_.pop_back();
      perform(slot, slots_[slot]->start(steady_now()));
    }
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

  void take_replies() {
    const auto longest =
        sleepers_.empty() ? Instant::max() : sleepers_.begin()->first - steady_now();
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
    if (std::holds_alternative<exchange::Finished>(action)) return finish(slot);
    work_.advanced(*slots_[slot], false);
    if (stopping()) return cancel(slot);
    if (auto* send = std::get_if<exchange::Send>(&action)) {
      if (!work_.may_send()) return cancel(slot);
      const exchange::Plan& plan = slots_[slot]->plan();
      transport_.start(slot, to_http_request(std::move(send->request), plan.options().stream),
                       plan.answer_types()[0].schema);
    } else {
      sleepers_.emplace(std::get<exchange::WaitUntil>(action).when, slot);
    }
  }

  void cancel(std::size_t slot) {
    std::ignore = slots_[slot]->advance(exchange::Cancel{}, steady_now());
    finish(slot);
  }

  void cancel_all() {
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
      if (slots_[slot]) cancel(slot);
    }
  }

  void finish(std::size_t slot) {
    work_.advanced(*slots_[slot], true);
    slots_[slot].reset();
    free_.push_back(slot);
    more_work_ = true;
  }

  Work& work_;
  Transport transport_;
  std::vector<std::optional<Exchange>> slots_;
  std::vector<std::size_t> free_;
  std::multimap<Instant, std::size_t> sleepers_;
  std::optional<Instant> deadline_;
  bool more_work_ = true;
};

}  // namespace

void drive(Work& work, const Limits& limits) {
  Driver(work, limits).run();
}

}  // namespace holdform::net
