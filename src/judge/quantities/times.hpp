// Times of day.
#pragma once

#include <optional>
#include <vector>

#include "quantities/tokens.hpp"

namespace holdform::quantities {

inline constexpr int seconds_in_day = 86400;

struct TimeMention {
  At first = 0;
  At end = 0;
  /// Since midnight.
  int seconds = 0;
  int nanoseconds = 0;
  bool has_seconds = false;
  /// "2:30" may be in the afternoon, as "02:30" and "2:30 am" may not.
  bool may_be_later = false;
  /// False if it may as well be numbers, as "1:20" and "12 h" may.
  bool is_sure = true;
  /// Minutes east of Greenwich.
  std::optional<int> zone;
};

/// The time that starts at this token.
[[nodiscard]] std::optional<TimeMention> read_time(const Tokens& tokens, At at);

/// All times, in order.
[[nodiscard]] std::vector<TimeMention> read_times(const Tokens& tokens);

}  // namespace holdform::quantities
