// Gives tasks their sockets and their clock, all on the calling thread.
#pragma once

#include <chrono>
#include <optional>

#include "exchange/task.hpp"
#include "net/http.hpp"

namespace holdform::net {

/// Where the tasks come from and go to. What it throws drops the calls in flight.
class Work {
 public:
  virtual ~Work() = default;

  /// One that was not started. After nothing, it is asked again once another has finished.
  [[nodiscard]] virtual std::optional<exchange::Task> next() = 0;
  /// The task may hold new attempts and notices. If it is `finished`, it dies after this.
  virtual void advanced(exchange::Task& task, bool finished) = 0;
  /// Asked many times a second. Once it gives a time, nothing more is sent; the calls in flight
  /// have that long to end, and whatever is unfinished gets Cancel.
  [[nodiscard]] virtual std::optional<std::chrono::milliseconds> wants_stop() = 0;
  /// Asked once before each request, transport retries included. On false that task is
  /// stopped, and the calls in flight go on.
  [[nodiscard]] virtual bool may_send() { return true; }
};

/// Returns when there is no more work, with at most `limits.connections` exchanges under way, and
/// no more tasks alive than that.
void drive(Work& work, const Limits& limits);

}  // namespace holdform::net
