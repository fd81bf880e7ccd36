#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace holdform::changes {

/// What the text of a record's time says, in seconds since 1970. A time without a zone is UTC.
struct Moment {
  enum class Kind : std::uint8_t {
    certain,
    day_or_month,  // As in 03/04/2026, which only the rest of the log can settle.
    implausible,   // Before 1973 or after 2199, as from a clock that was never set.
    unreadable,
  };

  Kind kind = Kind::unreadable;
  std::int64_t seconds = 0;
  /// The readings of `day_or_month` that are possible.
  std::optional<std::int64_t> day_first;
  std::optional<std::int64_t> month_first;
};

/// Takes the text of a string, or the digits of a number.
[[nodiscard]] Moment read_moment(std::string_view text);

}  // namespace holdform::changes
