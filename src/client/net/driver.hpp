// Gives exchanges their sockets and their clock, all on the calling thread.
#pragma once

#include <chrono>
#include <optional>

#include "exchange/exchange.hpp"
#include "net/http.hpp"

namespace holdform::net {

/// Where the exchanges come from and go to. What it throws drops the calls in flight.
class Work {
 public:
  virtual ~Work() = default;

  /// One that was not started. After nothing, it is asked again once another has finished.
  [[nodiscard]] virtual std::optional<exchange::Exchange> next() = 0;
  /// The exchange may hold new attempts and notices. If it is `finished`, it dies after this.
  virtual void advanced(exchange::Exchange& exchange, bool finished) = 0;
  /// Asked many times a second. Once it gives a time, nothing more is sent; the calls in flight
  /// have that long to end, and whatever is unfinished gets Cancel.
  [[nodiscard]] virtual std::optional<std::chrono::milliseconds> wants_stop() = 0;
  /// Asked once before each request, transport retries included. On false that exchange gets
  /// Cancel, and the calls in flight go on.
  [[nodiscard]] virtual bool may_send() { return true; }
};

/// Returns when there is no more work, keeping at most `limits.connections` exchanges alive.
void drive(Work& work, const Limits& limits);

}  // namespace holdform::net
