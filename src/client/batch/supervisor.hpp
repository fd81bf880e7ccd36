// When a command that makes many calls stops, and what becomes of the answers that it paid for.
//
// `extract`, `study` and `bench` differ in what they ask and in what they make of an answer, and
// each says so in a Job. The Supervisor runs the job, and holds the rules that they share:
//
//   What happens                        New requests   Calls in flight
//   --max-calls is reached              none           may end
//   A bad key, a spent quota            none           may end
//   Many prompts in a row go unanswered none           may end
//   A file cannot be read or written    none           may end
//   A signal (see StopSignals)          none           have two seconds
//
// An answer is never dropped because a file is full: the job hands the line that it could not store
// to `rescue`. The files are synced every second, so a power cut costs no more than that.
//
//   Supervisor supervisor(&journal, observer, max_calls);
//   MyJob job(supervisor);
//   supervisor.run(job, limits);
#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "batch/journal.hpp"
#include "exchange/outage.hpp"
#include "net/driver.hpp"

namespace holdform::batch {

/// The jobs that are under way in a provider's batch API.
struct RemoteWork {
  std::size_t jobs = 0;
  std::uint64_t requests = 0;
  /// Of the requests, by the provider's count.
  std::uint64_t done = 0;
};

/// What this process has done, and why it stops.
struct Progress {
  /// Requests sent, transport retries included.
  std::uint64_t calls = 0;
  std::uint64_t answers = 0;
  provider::Usage usage;
  /// Prompts that ended in an error.
  std::uint64_t failures = 0;
  RemoteWork remote;
  /// The provider's error that stopped the job.
  std::optional<exchange::Error> stopped_by;
  /// Why a file could not be read or written, which stopped it too.
  std::string file_fault;

  [[nodiscard]] bool has_fault() const { return stopped_by || !file_fault.empty(); }
};

/// Tells the user how a job is going.
class Observer {
 public:
  virtual ~Observer() = default;

  /// Called many times a second, and once at the end.
  virtual void show(const Progress& progress) = 0;
  virtual void notice(std::string_view message) = 0;
  /// The prompt that `name` stands for got no answer, and the job goes on.
  virtual void failed(std::string_view name, const exchange::Error& error) = 0;
  /// A line that was paid for, and that no file could take.
  virtual void rescue(std::string_view line) = 0;
};

using exchange::Attempts;

/// The files that a command writes beside the journal.
class Store {
 public:
  virtual ~Store() = default;

  /// Throws FileError.
  virtual void sync() {}
};

/// What one command asks, and what it keeps.
class Job : public Store {
 public:
  /// As net::Work::next. A std::runtime_error stops the job as a file's fault does.
  [[nodiscard]] virtual std::optional<exchange::Task> next() = 0;
  /// `attempts` are the answers since the last call. A `finished` task dies after this.
  virtual void advanced(exchange::Task& task, const Attempts& attempts, bool finished) = 0;
};

inline constexpr std::chrono::seconds grace_after_signal{2};
inline constexpr std::uint64_t no_call_limit = std::numeric_limits<std::uint64_t>::max();

class Supervisor final : private net::Work {
 public:
  /// `journal` may be null. It and `observer` must outlive the supervisor.
  Supervisor(Journal* journal, Observer& observer, std::uint64_t max_calls = no_call_limit)
      : journal_(journal), observer_(observer), max_calls_(max_calls) {}

  /// Returns when the job has nothing more to ask, or was stopped.
  void run(Job& job, const net::Limits& limits);

  [[nodiscard]] const Progress& progress() const { return progress_; }
  [[nodiscard]] bool reached_max_calls() const { return progress_.calls == max_calls_; }

  // For the job.

  [[nodiscard]] Observer& observer() const { return observer_; }

  /// Returns whether a journal now holds the answer. For `member`, see Journal::line_for.
  bool record(const exchange::Attempt& attempt, std::string_view member);
  /// The same for a job that has no file but the journal: a line that it cannot take is rescued.
  void record_or_rescue(const exchange::Attempt& attempt, std::string_view member);

  /// Counts a prompt that ended in an error, and tells of it. The job goes on.
  void report_failure(std::string_view name, const exchange::Error& error);
  /// Stops the job once too many prompts in a row have ended in an error.
  void stop_if_provider_is_down(const exchange::Error& error);
  void stop(const exchange::Error& error);
  void stop(const std::exception& file_fault);

  // For a job that makes its own calls, in place of `run`.

  /// Syncs the files when that is due, and shows the progress. Call it many times a second.
  void attend(Store& store);
  /// The same, but it syncs in any case.
  void finish(Store& store);
  void count(const Attempts& attempts);
  void set_remote_work(const RemoteWork& work) { progress_.remote = work; }

 private:
  std::optional<exchange::Task> next() override;
  void advanced(exchange::Task& task, bool finished) override;
  std::optional<std::chrono::milliseconds> wants_stop() override;
  bool may_send() override;

  void sync(Store& store);

  Journal* journal_;
  Observer& observer_;
  std::uint64_t max_calls_;
  Job* job_ = nullptr;
  net::Limits limits_;
  Progress progress_;
  exchange::OutageWatch outage_;
  net::Clock::time_point next_sync_;
};

/// Whether the task was cut off by a stop, so that a later run should take it up again.
[[nodiscard]] bool was_cancelled(const exchange::Task& task);

/// Differs from run to run, and with it the `run_id` of a journal's lines.
[[nodiscard]] std::uint64_t random_seed();

}  // namespace holdform::batch
