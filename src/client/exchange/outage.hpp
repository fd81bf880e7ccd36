#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include "exchange/run.hpp"

namespace holdform::exchange {

/// Tells a batch when its provider is down, so that the prompts that are left are not sent.
class OutageWatch {
 public:
  /// One short outage can fail every call that is in flight, so the limit grows with `concurrency`.
  explicit OutageWatch(std::size_t concurrency = 1)
      : limit_(std::max(least_limit, 2 * concurrency)) {}

  void answered() { errors_in_a_row_ = 0; }

  /// Counts a prompt that ended in `error`. Once they are too many, returns why the batch stops.
  [[nodiscard]] std::optional<Error> unanswered(Error error) {
    if (++errors_in_a_row_ < limit_) return std::nullopt;
    error.message.insert(0, std::to_string(limit_) + " prompts in a row got no answer; the last: ");
    return error;
  }

 private:
  static constexpr std::size_t least_limit = 50;

  std::size_t limit_;
  std::size_t errors_in_a_row_ = 0;
};

}  // namespace holdform::exchange
