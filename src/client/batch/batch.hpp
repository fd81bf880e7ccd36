// The job of `extract --input`: ask for every prompt that has no result yet.
//
//   Batch batch(plan, prompts, results, {});
//   batch.check();
//   results.resume(journal);
//   batch.run(supervisor, limits);
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "batch/prompts.hpp"
#include "batch/results.hpp"
#include "batch/supervisor.hpp"

namespace holdform::batch {

class Batch final : private Job {
 public:
  /// `attachments` go with every prompt. The references must outlive the batch.
  Batch(const exchange::Plan& plan, Prompts& prompts, Results& results,
        std::vector<provider::Part> attachments);

  /// Reads the whole input, so that any fault in it is thrown before the first call. `inspect` sees
  /// each item, and may throw too.
  void check(const std::function<void(const Item&)>& inspect = {});
  /// The task of the next prompt that has no result.
  [[nodiscard]] std::optional<exchange::Task> next() override;
  void run(Supervisor& supervisor, const net::Limits& limits);

  // For a job that asks in another way, and reads the input more than once.

  /// The next prompt that has no result, which is not taken by this.
  [[nodiscard]] std::optional<Item> next_item();
  void rewind() { prompts_.rewind(); }
  [[nodiscard]] exchange::Prompt prompt_for(Item item) const;
  /// Writes `attempts` to the journal and, if the task is `finished`, its result to the output.
  void keep(Supervisor& supervisor, const exchange::Task& task, const Attempts& attempts,
            bool finished);

 private:
  void advanced(exchange::Task& task, const Attempts& attempts, bool finished) override;
  void sync() override { results_.sync(); }

  /// Returns whether the journal now holds `output_line`.
  bool record(Supervisor& supervisor, const exchange::Task& task, const Attempts& attempts,
              std::string_view output_line);

  exchange::Run run_;
  Prompts& prompts_;
  Results& results_;
  std::vector<provider::Part> attachments_;
  Digest attachments_digest_;
  std::uint64_t seed_;
  Supervisor* supervisor_ = nullptr;
};

}  // namespace holdform::batch
