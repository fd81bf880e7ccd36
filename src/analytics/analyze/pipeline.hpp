#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "analyze/survey.hpp"
#include "records/log_reader.hpp"

namespace holdform::analyze {

/// One quote that is never closed, or a run of zeros, makes many records into one entry that cannot
/// be read. Its size tells how many, by the measure of the longest entry that could be read.
class Damage {
 public:
  void note_readable(std::size_t bytes) { longest_readable_ = std::max(longest_readable_, bytes); }
  void note_unreadable(std::size_t bytes);
  void merge(const Damage& other);
  /// Beyond the one that each unreadable entry counts for.
  [[nodiscard]] std::uint64_t hidden_records() const;

 private:
  std::size_t longest_readable_ = 0;
  std::uint64_t entries_ = 0;
  std::uint64_t bytes_ = 0;
};

/// A batch, and the last steps of traces before it, which may tell of the same calls.
struct Portion {
  records::Batch batch;
  std::vector<std::string> earlier_steps;
};

/// What one batch has for the observer.
struct Yield {
  std::uint64_t records = 0;
  std::string verdicts;
  std::vector<std::string> skips;
  Damage damage;
  /// The ids of runs, and for a start, what to say if no end follows.
  std::map<std::string, std::string> runs_started;
  std::vector<std::string> runs_ended;
};

/// Shares out the batches of a job's logs, and passes on what they yield in the order of the input.
/// Workers take turns to read, and wait rather than run far ahead, so memory is bounded.
class Pipeline {
 public:
  using Work = std::function<void(const Portion&, Yield&)>;

  Pipeline(const Job& job, const Observer& observer);

  /// Runs each of `workers` on a thread of its own until the logs end. Throws the fault that comes
  /// first in the input. Returns how many runs were started and never ended.
  [[nodiscard]] std::size_t run(const std::vector<Work>& workers);

 private:
  struct Turn {
    std::uint64_t number = 0;
    std::uint64_t bytes_done = 0;
    Yield yield;
    std::exception_ptr fault;
  };

  void serve(const Work& work);
  [[nodiscard]] std::optional<Turn> take(Portion& portion);
  [[nodiscard]] bool read(records::Batch& batch);
  /// False once the run has failed.
  [[nodiscard]] bool hand_in(Turn turn);
  void announce(const Turn& turn);
  void announce_skip(const std::string& message);

  const Job& job_;
  const Observer& observer_;
  std::optional<std::uint64_t> total_bytes_;

  std::mutex reading_;
  std::optional<records::LogReader> reader_;
  std::size_t next_log_ = 0;
  std::uint64_t earlier_bytes_ = 0;
  std::uint64_t turns_taken_ = 0;
  bool read_to_end_ = false;
  std::vector<std::string> last_steps_;

  std::mutex announcing_;
  std::condition_variable caught_up_;
  std::map<std::uint64_t, Turn> waiting_;
  std::uint64_t turns_announced_ = 0;
  std::uint64_t records_ = 0;
  Damage damage_;
  std::map<std::string, std::string> open_runs_;
  std::size_t skips_named_ = 0;
  std::exception_ptr fault_;
};

}  // namespace holdform::analyze
