// Asks for every prompt that has no result yet.
//
//   Batch batch(plan, prompts, results, {});
//   batch.check();
//   results.resume(journal);
//   batch.run(limits, journal, watcher);
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "batch/journal.hpp"
#include "batch/prompts.hpp"
#include "batch/results.hpp"
#include "net/driver.hpp"

namespace holdform::batch {

/// What one run did. Results has the count of outcomes.
struct Progress {
  provider::Usage usage;
  std::uint64_t answers = 0;
  /// The provider's error that stopped the batch.
  std::optional<exchange::Error> stopped_by;
  /// Why a file could not be read or written, which stopped it too.
  std::string file_fault;
};

class Watcher {
 public:
  virtual ~Watcher() = default;

  /// Called many times a second. False stops the batch.
  [[nodiscard]] virtual bool goes_on(const Progress& progress) = 0;
  virtual void notice(std::string_view message) = 0;
  /// A prompt got no answer.
  virtual void failed(std::string_view id_json, const exchange::Error& error) = 0;
  /// A result that was paid for, and that neither the output nor the journal could take.
  virtual void rescue(std::string_view line) = 0;
};

class Batch final : private net::Work {
 public:
  /// `attachments` go with every prompt. The references must outlive the batch.
  Batch(const exchange::Plan& plan, Prompts& prompts, Results& results,
        std::vector<provider::Part> attachments);

  /// Reads the whole input, so that any fault in it is thrown before the first call.
  void check();
  /// The exchange of the next prompt that has no result.
  [[nodiscard]] std::optional<exchange::Exchange> next_exchange();
  /// `journal` may be null.
  [[nodiscard]] Progress run(const net::Limits& limits, Journal* journal, Watcher& watcher);

 private:
  using Attempts = std::vector<std::reference_wrapper<const exchange::Attempt>>;

  std::optional<exchange::Exchange> next() override;
  void advanced(exchange::Exchange& exchange, bool finished) override;
  std::optional<std::chrono::milliseconds> wants_stop() override;

  void conclude(const exchange::Exchange& exchange, const Attempts& attempts);
  /// Returns whether the journal now holds `output_line`.
  bool record(const exchange::Exchange& exchange, const Attempts& attempts,
              std::string_view output_line);
  void note_error(const std::string& id_json, const exchange::Error& error);
  void note_fault(const std::exception& fault);

  exchange::Run run_;
  Prompts& prompts_;
  Results& results_;
  std::vector<provider::Part> attachments_;
  Digest attachments_digest_;
  std::uint64_t seed_;
  Journal* journal_ = nullptr;
  Watcher* watcher_ = nullptr;
  Progress progress_;
  /// Prompts that ended in an error since the last answer, and how many of them stop the batch.
  std::size_t errors_in_a_row_ = 0;
  std::size_t error_limit_ = 0;
};

/// Differs from run to run, and with it the `run_id` of a journal's lines.
[[nodiscard]] std::uint64_t random_seed();

}  // namespace holdform::batch
