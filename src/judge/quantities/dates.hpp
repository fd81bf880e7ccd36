// The dates of a text, each with all the days that it may be.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "quantities/tokens.hpp"

namespace holdform::quantities {

/// A part that is not given is 0.
struct Date {
  int year = 0;
  int month = 0;
  int day = 0;

  /// Whether the calendar has it, as far as it is given.
  [[nodiscard]] bool is_valid() const;
  /// Counts days from a start before any date. A missing day counts as the first.
  [[nodiscard]] int serial() const;

  friend bool operator==(const Date&, const Date&) = default;
};

/// Which part a date in digits begins with, where its form does not say.
enum class Order : std::uint8_t { fixed, day_first, month_first, year_first };

struct DateReading {
  Date date;
  Order order = Order::fixed;
};

struct DateMention {
  At first = 0;
  At end = 0;
  std::vector<DateReading> readings;
  /// False if it may as well be numbers, as "10/12" may.
  bool is_sure = true;
  /// The token of a year in digits, or -1.
  At year_at = -1;
  /// Whether its digits are numbers too, as in "3 May 2018", and not mere parts, as in
  /// "03/05/2018".
  bool has_words = false;
};

/// The date that starts at this token, with all readings that its own form allows.
[[nodiscard]] std::optional<DateMention> read_date(const Tokens& tokens, At at);

/// All dates, in order, as the whole text reads them: in its own order of day and month, and with
/// the month or year that a date leaves to its neighbours.
[[nodiscard]] std::vector<DateMention> read_dates(const Tokens& tokens);

}  // namespace holdform::quantities
