// Brings a prompt as far as the replies on disk take it.
//
// A batch API answers hours later, perhaps to another process, and 100,000 tasks would not fit in
// memory. So a task is made anew in each round, and is given its replies again, in the order in
// which they came. It then asks what it asked before, and in the end either finishes or wants a
// request that has no reply yet. Every decision is the task's own, as in a direct run.
//
// That needs the same actions from the same replies. So the task has a Run to itself, from which it
// learns nothing about other prompts, and a clock that only the replies and its own waits move.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "batch/api/state_file.hpp"
#include "exchange/task.hpp"

namespace holdform::batch::api {

class Replay {
 public:
  /// A request that the task waits on.
  struct Wanted {
    std::size_t exchange;
    /// "PROVIDER/NAME".
    std::string model;
    /// Names the exchange by its opinion and its part of the source. State files hold it.
    std::string asker;
    std::string body;
  };

  /// `known` may be null. `plan` must outlive the replay.
  Replay(const exchange::Plan& plan, exchange::Prompt prompt, const StateFile& state,
         const PromptState* known);

  [[nodiscard]] exchange::Task& task() { return task_; }
  /// Empty if the task is finished.
  [[nodiscard]] std::vector<Wanted>& wanted() { return wanted_; }

 private:
  /// Returns whether the task was waiting for it.
  bool offer(const StateFile& state, const SentRequest& request);
  [[nodiscard]] exchange::Action deliver(std::size_t exchange, StoredReply stored);
  void follow(std::size_t exchange, exchange::Action action);
  void begin_exchanges();

  exchange::Run run_;
  exchange::Task task_;
  exchange::Instant now_{};
  std::vector<Wanted> wanted_;
};

}  // namespace holdform::batch::api
