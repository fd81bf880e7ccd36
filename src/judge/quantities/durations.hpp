// Lengths of time. A year is twelve months and a week seven days, but a month is no number of days.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "quantities/decimal.hpp"
#include "quantities/readings.hpp"
#include "quantities/tokens.hpp"

namespace holdform::quantities {

struct Duration {
  std::uint64_t months = 0;
  std::uint64_t seconds = 0;
  /// The token after its last unit.
  At end = 0;

  [[nodiscard]] Reading reading() const { return {Reading::Kind::duration, 0, months, seconds}; }
};

/// The duration that a number, which ends at `end`, makes with the unit after it.
[[nodiscard]] std::optional<Duration> read_duration(const Tokens& tokens, const Decimal& count,
                                                    At end);

/// The same with the smaller units that follow, as in "2 years and 6 months"; if any do.
[[nodiscard]] std::optional<Duration> extend_duration(const Tokens& tokens, Duration duration);

/// "P2Y", "PT1H30M".
[[nodiscard]] std::optional<Duration> read_iso_duration(std::string_view text);

}  // namespace holdform::quantities
