// How dates and times are filed, and under what a value is then looked for. A value may say less
// than its text, as "2018-05" does of "3 May 2018", but never more. The one exception is what a
// format forces on it: a zone where the text names none, and midnight where it gives no time.
#pragma once

#include <vector>

#include "quantities/dates.hpp"
#include "quantities/readings.hpp"
#include "quantities/times.hpp"
#include "quantities/tokens.hpp"

namespace holdform::quantities {

void add_dates_and_times(const Tokens& tokens, const std::vector<DateMention>& dates,
                         const std::vector<TimeMention>& times, Readings& readings);

/// The readings that would bear out a value which is one date, one time, or one of each; the best
/// first. None if it is something else.
[[nodiscard]] std::vector<Reading> readings_of_date_or_time(const Tokens& value);

}  // namespace holdform::quantities
