// One prompt, from the first request to a result, however many exchanges that takes. A plain prompt
// takes one. Each second opinion adds one, and a source that is cut into parts repeats them all for
// each part. Every driver goes through this class, and knows none of that:
//
//   Task task(run, {.messages = {text_message(Role::user, "...")}}, seed);
//   while (auto step = task.next(now())) {  // Or as many of these loops at once as are allowed.
//     for (Action action = step->action; !std::holds_alternative<Finished>(action);) {
//       action = task.advance(step->exchange, perform(action), now());
//       for (const Attempt& attempt : task.take_attempts()) log(journal_line(attempt));
//     }
//   }
//   for (const Attempt& attempt : task.take_attempts()) log(journal_line(attempt));
//   print(result_json(task.result()));
//
// An answer is judged once its opinions are in. Until then its exchange counts as Finished, and
// `next` gives it again if it has to ask again. So a driver never waits with a connection taken,
// and one loop at a time is enough. Once the task can have no value, nothing more is sent.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "exchange/exchange.hpp"

namespace holdform::exchange {

/// An exchange of a task, and the Send or WaitUntil with which it begins or goes on.
struct Step {
  std::size_t exchange = 0;
  Action action;
};

/// Not thread-safe. The same seed, events and state of the run always give the same actions.
class Task {
 public:
  /// `run` must outlive the task. Throws ConfigError for a prompt that cannot be sent.
  Task(Run& run, Prompt prompt, std::uint64_t seed);
  Task(Task&&) noexcept;
  Task& operator=(Task&&) noexcept;
  ~Task();

  /// Work for a free connection. After nothing, ask again once an exchange has Finished. If none is
  /// under way, nothing means that the task is finished, or that the review of the value that its
  /// parts make is pending. Then ask again once the arbiter has that.
  [[nodiscard]] std::optional<Step> next(Instant now);
  /// As Exchange::advance, for an exchange that `next` gave. Cancel also stops the task. What an
  /// arbiter throws, but for ReviewPending, leaves this or `next`, and only Cancel and `stop` may
  /// follow.
  [[nodiscard]] Action advance(std::size_t exchange, const Event& event, Instant now);
  /// Sends nothing more. The exchanges under way may still bring their answers. If those are not
  /// enough for a result, it is the error `cancelled`.
  void stop(Instant now);
  [[nodiscard]] bool is_finished() const;

  /// Those of all exchanges since the last call. They live as long as the task.
  [[nodiscard]] Attempts take_attempts();
  [[nodiscard]] std::vector<Notice> take_notices();
  /// As Exchange::take_partial. It is always empty for an opinion or a part.
  [[nodiscard]] std::string take_partial(std::size_t exchange);
  /// Final once the task is finished, though `parts` is known from the start. The usage is that of
  /// all exchanges, and the attempts are those of all parts, without the opinions.
  [[nodiscard]] const Result& result() const;

  /// How many exchanges the task takes. They are numbered from 0.
  [[nodiscard]] std::size_t size() const;
  /// One that `next` gave. Its plan has the schema that a model in this process is masked by.
  [[nodiscard]] const Exchange& exchange(std::size_t number) const;
  [[nodiscard]] const Plan& plan() const;
  /// With the whole source.
  [[nodiscard]] const Prompt& prompt() const;

 private:
  class Coordinator;
  std::unique_ptr<Coordinator> coordinator_;
};

}  // namespace holdform::exchange
