// A task's exchanges stand in rows: one row for each part of the source, with the main exchange
// first and its opinions after it. They are made and begun in that order, when a driver asks.
//
//                 main   opinion 1
//     part 1        0        1
//     part 2        2        3
//
// Say that 0 gets its answer first. It holds that, unjudged, and gives its connection back. When 1
// has finished, 0 judges with its value. If that brings a dispute, the request that asks again
// waits in `ready_` for the next free connection. Every retry is the exchange's own: nothing here
// decides to ask again. The first row without a value stops the task, and once nothing is under
// way, `conclude` makes the result.
#include "exchange/task.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "exchange/division.hpp"
#include "exchange/opinions.hpp"

namespace holdform::exchange {

namespace {

bool is_finished_action(const Action& action) {
  return std::holds_alternative<Finished>(action);
}

bool is_cancelled(const Result& result) {
  return result.error && result.error->kind == Error::Kind::cancelled;
}

}  // namespace

class Task::Coordinator {
 public:
  Coordinator(Run& run, Prompt asked, std::uint64_t seed)
      : division(run, std::move(asked), seed),
        members(division.size()),
        seed_(seed),
        width_(division.row_width()) {
    result.plan = &division.plan();
    result.prompt = &division.prompt();
    result.parts = division.parts();
    make(0);
  }

  std::optional<Step> next(Instant now) {
    while (ready_.empty() && !stopped_ && begun_ < members.size()) begin(begun_++, now);
    settle(now);
    if (ready_.empty()) return std::nullopt;
    Step step = std::move(ready_.front());
    ready_.erase(ready_.begin());
    members[step.exchange].is_under_way = true;
    ++under_way_;
    return step;
  }

  Action advance(std::size_t number, const Event& event, Instant now) {
    Member& member = members.at(number);
    if (!member.is_under_way) {
      if (!std::holds_alternative<Cancel>(event)) {
        throw std::logic_error("the exchange is not under way");
      }
      stop(now);
      return Finished{};
    }
    Action action = touch(number).advance(event, now);
    const bool goes_on =
        std::holds_alternative<Send>(action) || std::holds_alternative<WaitUntil>(action);
    if (stopped_ && goes_on) action = touch(number).advance(Cancel{}, now);
    if (!is_finished_action(action)) return action;
    member.is_under_way = false;
    --under_way_;
    take_end(number, now);
    settle(now);
    return action;
  }

  void stop(Instant now) {
    stopped_ = true;
    settle(now);
  }

  /// Moves what the exchanges have to tell into `attempts` and `notices`.
  void collect() {
    for (const std::size_t number : touched_) {
      Exchange& from = at(number);
      for (const Attempt& attempt : from.take_attempts()) attempts.emplace_back(attempt);
      for (Notice& notice : from.take_notices()) notices.push_back(std::move(notice));
    }
    touched_.clear();
  }

  [[nodiscard]] Exchange& at(std::size_t number) { return members.at(number).exchange.value(); }

  struct Member {
    std::optional<Exchange> exchange;
    bool is_under_way = false;
    /// Of a main exchange: how many of its opinions have ended without stopping the task.
    std::size_t opinions_in = 0;
    /// Whether it has ended with what the result needs of it.
    bool has_value = false;
  };

  Division division;
  std::vector<Member> members;
  Attempts attempts;
  std::vector<Notice> notices;
  /// Not used if there is just one exchange, whose own result stands.
  Result result;
  bool finished = false;

 private:
  void make(std::size_t number) {
    Exchange& made = members[number].exchange.emplace(division.run(), division.prompt_for(number),
                                                      seed_ + number);
    if (width_ > 1 && number % width_ == 0) made.expect_opinions();
  }

  Exchange& touch(std::size_t number) {
    if (touched_.empty() || touched_.back() != number) touched_.push_back(number);
    return at(number);
  }

  [[nodiscard]] std::size_t main_of(std::size_t number) const { return number - number % width_; }

  void begin(std::size_t number, Instant now) {
    if (number > 0) make(number);
    if (number == 0 && width_ > 1) notices = warnings_about_opinions(division.run());
    Action action = touch(number).start(now);
    if (number == main_of(number) || is_finished_action(action) ||
        !at(main_of(number)).was_finished_earlier()) {
      return take_action(number, std::move(action), now);
    }
    // An earlier run finished this row without the opinion, and it is not paid for again.
    static_cast<void>(at(number).advance(Cancel{}, now));
    leave_out(number);
    count_opinion(number, now);
  }

  void take_action(std::size_t number, Action action, Instant now) {
    if (is_finished_action(action)) return take_end(number, now);
    ready_.push_back({number, std::move(action)});
  }

  void take_end(std::size_t number, Instant now) {
    if (at(number).holds_answer()) return;
    const Result& ended = at(number).result();
    if (is_cancelled(ended)) {
      stopped_ = true;
    } else if (number == main_of(number)) {
      members[number].has_value = !ended.error && ended.last->has_value();
      if (!members[number].has_value) fail(number);
    } else if (ended.error && is_misconfigured(*ended.error)) {
      fail(number);
    } else {
      members[number].has_value = opinion_in(ended).has_value();
      if (!members[number].has_value) leave_out(number);
      count_opinion(number, now);
    }
  }

  void leave_out(std::size_t number) {
    collect();
    result.left_out.push_back(left_out(at(number)));
    notices.push_back(notice_of_left_out(at(number)));
  }

  void count_opinion(std::size_t number, Instant now) {
    const std::size_t main = main_of(number);
    if (++members[main].opinions_in < width_ - 1) return;
    std::vector<json::Value> values;
    for (std::size_t other = main + 1; other < main + width_; ++other) {
      if (members[other].has_value) values.push_back(opinion_in(at(other).result()).value());
    }
    at(main).take_opinions(std::move(values));
    if (at(main).holds_answer()) take_action(main, touch(main).start(now), now);
  }

  /// Of several failures, one that should stop a batch counts, or else the first in the source.
  void fail(std::size_t number) {
    stopped_ = true;
    const auto rank = [&](std::size_t each) {
      const std::optional<Error>& error = at(each).result().error;
      return std::pair(!error || !error->ends_run, each);
    };
    if (!failed_ || rank(number) < rank(*failed_)) failed_ = number;
  }

  void settle(Instant now) {
    if (stopped_) ready_.clear();
    if (finished || under_way_ > 0 || !ready_.empty()) return;
    if (!stopped_ && begun_ < members.size()) return;
    finished = true;
    for (std::size_t number = 0; stopped_ && number < members.size(); ++number) {
      if (members[number].exchange) static_cast<void>(touch(number).advance(Cancel{}, now));
    }
    try {
      if (members.size() > 1) conclude();
    } catch (const ReviewPending&) {
      finished = false;
    }
  }

  void conclude() {
    bool is_whole = true;
    result.usage = {};
    result.attempts = 0;
    for (std::size_t number = 0; number < members.size(); ++number) {
      const bool is_main = number == main_of(number);
      is_whole = is_whole && (!is_main || members[number].has_value);
      if (!members[number].exchange) continue;
      const Result& own = at(number).result();
      result.usage += own.usage;
      if (is_main) result.attempts += own.attempts;
    }
    if (failed_) return conclude_failure(at(*failed_));
    // This also stands if an arbiter throws over the merged value.
    result.error = Error{Error::Kind::cancelled, "cancelled"};
    if (!is_whole) return;
    if (result.parts > 0) {
      result.last = &merge_parts();
    } else {
      result.last = at(0).result().last;
      result.changed = at(0).result().changed;
    }
    result.error.reset();
  }

  void conclude_failure(const Exchange& failed) {
    const Prompt& prompt = failed.prompt();
    result.failed_part = prompt.part;
    result.error = failed.result().error;
    if (result.error) {
      if (prompt.opinion > 0) result.error->message.insert(0, "the second opinion of ");
      if (prompt.part) result.error->message.insert(0, describe(*prompt.part) + ": ");
    }
    const Attempt* const last = prompt.opinion == 0 ? failed.result().last : nullptr;
    result.last = last != nullptr && prompt.part ? &division.place_in_whole(*last) : last;
  }

  const Attempt& merge_parts() {
    collect();
    std::vector<const Attempt*> answers(members.size());
    for (std::size_t number = 0; number < members.size(); ++number) {
      if (members[number].has_value) answers[number] = at(number).result().last;
    }
    const Attempt& merged = division.merge(answers);
    for (std::size_t number = 0; number < members.size(); number += width_) {
      // Their paths are those of the part's own answer, so the result cannot list them.
      for (const Change& change : at(number).result().changed) {
        notices.push_back(
            {Notice::Kind::changed,
             division.plan().redact_data(subject_of(at(number).prompt()) +
                                         "a retry changed a value: " + describe(change))});
      }
    }
    return merged;
  }

  std::uint64_t seed_;
  std::size_t width_;
  /// Actions that wait for a connection, oldest first.
  std::vector<Step> ready_;
  /// The exchanges that may have attempts or notices to collect.
  std::vector<std::size_t> touched_;
  std::size_t begun_ = 0;
  std::size_t under_way_ = 0;
  bool stopped_ = false;
  std::optional<std::size_t> failed_;
};

Task::Task(Run& run, Prompt prompt, std::uint64_t seed)
    : coordinator_(std::make_unique<Coordinator>(run, std::move(prompt), seed)) {}
Task::Task(Task&&) noexcept = default;
Task& Task::operator=(Task&&) noexcept = default;
Task::~Task() = default;

std::optional<Step> Task::next(Instant now) {
  return coordinator_->next(now);
}

Action Task::advance(std::size_t exchange, const Event& event, Instant now) {
  return coordinator_->advance(exchange, event, now);
}

void Task::stop(Instant now) {
  coordinator_->stop(now);
}

bool Task::is_finished() const {
  return coordinator_->finished;
}

Attempts Task::take_attempts() {
  coordinator_->collect();
  return std::exchange(coordinator_->attempts, {});
}

std::vector<Notice> Task::take_notices() {
  coordinator_->collect();
  return std::exchange(coordinator_->notices, {});
}

std::string Task::take_partial(std::size_t exchange) {
  const bool is_shown = exchange == 0 && coordinator_->division.parts() == 0;
  return is_shown ? coordinator_->at(0).take_partial() : "";
}

const Result& Task::result() const {
  return size() == 1 ? exchange(0).result() : coordinator_->result;
}

std::size_t Task::size() const {
  return coordinator_->members.size();
}

const Exchange& Task::exchange(std::size_t number) const {
  return coordinator_->at(number);
}

const Plan& Task::plan() const {
  return coordinator_->division.plan();
}

const Prompt& Task::prompt() const {
  return size() == 1 ? exchange(0).prompt() : coordinator_->division.prompt();
}

}  // namespace holdform::exchange
