#include "quantities/calendar_readings.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace holdform::quantities {
namespace {

using Kind = Reading::Kind;

/// The `detail` of a time or a moment.
enum class Dial : std::uint8_t {
  local,
  without_zone,
  universal,
  to_the_minute,  // With its seconds cut off.
};

Reading date_reading(Kind kind, const Date& date) {
  return {kind, date.year, std::uint64_t(date.month), std::uint64_t(date.day)};
}

Kind kind_of(const Date& date) {
  if (date.year == 0) return Kind::day_of_year;
  return date.day == 0 ? Kind::month : Kind::date;
}

/// A time of day, on a day if there is one.
Reading time_reading(const std::optional<Date>& day, Dial dial, int seconds, int nanoseconds) {
  const std::int64_t count = day ? std::int64_t{day->serial()} * seconds_in_day + seconds
                                 : (seconds + seconds_in_day) % seconds_in_day;
  return {day ? Kind::moment : Kind::time, static_cast<int>(dial), std::uint64_t(count),
          std::uint64_t(nanoseconds)};
}

/// Whether the mention leaves open which number is the day.
bool is_open(const DateMention& mention) {
  const auto has = [&](Order order) {
    return std::ranges::count(mention.readings, order, &DateReading::order) > 0;
  };
  return has(Order::day_first) && has(Order::month_first);
}

void add_time(const TimeMention& time, const std::optional<Date>& day, Span place,
              Readings& readings) {
  for (const int later : {0, seconds_in_day / 2}) {
    const int seconds = time.seconds + later;
    for (const int nanoseconds : {time.nanoseconds, 0}) {
      readings.add(time_reading(day, Dial::local, seconds, nanoseconds), place);
      readings.add(time_reading(day, time.zone ? Dial::universal : Dial::without_zone,
                                seconds - time.zone.value_or(0) * 60, nanoseconds),
                   place);
      if (nanoseconds == 0) break;
    }
    if (seconds % 60 != 0) {
      readings.add(time_reading(day, Dial::to_the_minute, seconds / 60 * 60, 0), place);
    }
    if (!time.may_be_later) break;
  }
}

void add_moment(const TimeMention& time, const DateMention& date, Span place, Readings& readings) {
  for (const DateReading& reading : date.readings) {
    if (kind_of(reading.date) == Kind::date) add_time(time, reading.date, place, readings);
  }
}

/// Whether only a few words, such as "at", stand between two mentions on one line.
bool stand_together(const Tokens& tokens, At end, At first) {
  constexpr std::uint32_t most_bytes = 12;
  if (first <= end) return tokens.near(first, Gap::wide) || first < end;
  if (first - end > 3 || tokens[first].begin - tokens[end].begin > most_bytes) return false;
  for (At at = end; at <= first; ++at) {
    if (!tokens.near(at, Gap::wide)) return false;
  }
  return true;
}

/// Joins each time to the date beside it, or else to those near it. Returns which dates have one
/// beside them.
std::vector<bool> add_moments(const Tokens& tokens, const std::vector<DateMention>& dates,
                              const std::vector<TimeMention>& times, Readings& readings) {
  constexpr std::uint32_t reach_back = 1000;
  constexpr std::uint32_t reach_ahead = 100;
  std::vector<bool> is_timed(dates.size());
  std::size_t next = 0;
  for (const TimeMention& time : times) {
    while (next < dates.size() && dates[next].first <= time.first) ++next;
    const Span place = tokens.span(time.first, time.end);
    add_time(time, {}, place, readings);
    const DateMention* before = next > 0 ? &dates[next - 1] : nullptr;
    const DateMention* after = next < dates.size() ? &dates[next] : nullptr;
    if (before != nullptr && stand_together(tokens, before->end, time.first)) {
      add_moment(time, *before, tokens.span(before->first, time.end), readings);
      is_timed[next - 1] = true;
    } else if (after != nullptr && stand_together(tokens, time.end, after->first)) {
      add_moment(time, *after, tokens.span(time.first, after->end), readings);
      is_timed[next] = true;
    } else {
      if (before != nullptr && place.begin - tokens[before->first].begin <= reach_back) {
        add_moment(time, *before, place, readings);
      }
      if (after != nullptr && tokens[after->first].begin - place.begin <= reach_ahead) {
        add_moment(time, *after, place, readings);
      }
    }
  }
  return is_timed;
}

void ask_for_time(const TimeMention& time, const std::optional<Date>& day,
                  std::vector<Reading>& out) {
  const auto ask = [&](Dial dial, int seconds) {
    out.push_back(time_reading(day, dial, seconds, time.nanoseconds));
  };
  if (time.zone) {
    ask(Dial::universal, time.seconds - *time.zone * 60);
    ask(Dial::without_zone, time.seconds);
  } else {
    ask(Dial::local, time.seconds);
    if (!time.has_seconds) ask(Dial::to_the_minute, time.seconds);
  }
  if (day && time.seconds == 0 && time.nanoseconds == 0) {
    out.push_back(date_reading(Kind::untimed_date, *day));
  }
}

void ask_for_date(const DateMention& mention, std::vector<Reading>& out) {
  // "03/04/2024" is borne out by "3/4/24" and by "3 April 2024", but not by "04/03/2024".
  const bool open = is_open(mention);
  for (const auto& [date, order] : mention.readings) {
    if (open && order == Order::day_first) out.push_back(date_reading(Kind::open_date, date));
    const bool is_whole = kind_of(date) == Kind::date;
    out.push_back(date_reading(open && is_whole ? Kind::certain_date : kind_of(date), date));
  }
}

}  // namespace

void add_dates_and_times(const Tokens& tokens, const std::vector<DateMention>& dates,
                         const std::vector<TimeMention>& times, Readings& readings) {
  const std::vector<bool> is_timed = add_moments(tokens, dates, times, readings);
  for (std::size_t at = 0; at < dates.size(); ++at) {
    const Span place = tokens.span(dates[at].first, dates[at].end);
    const bool open = is_open(dates[at]);
    for (const auto& [date, order] : dates[at].readings) {
      readings.add(date_reading(kind_of(date), date), place);
      if (kind_of(date) != Kind::date) continue;
      readings.add(date_reading(Kind::month, {date.year, date.month}), place);
      readings.add(date_reading(Kind::day_of_year, {0, date.month, date.day}), place);
      if (!is_timed[at]) readings.add(date_reading(Kind::untimed_date, date), place);
      if (!open || order == Order::day_first) {
        readings.add(date_reading(open ? Kind::open_date : Kind::certain_date, date), place);
      }
    }
  }
}

std::vector<Reading> readings_of_date_or_time(const Tokens& value) {
  const auto after_point = [&](At end) { return end + (value.mark(end) == '.' ? 1 : 0); };
  std::vector<Reading> out;
  const auto date = read_date(value, 0);
  if (date && after_point(date->end) == value.size()) {
    // These are as likely a code or a decimal, and then no date bears them out.
    const bool is_number = value.mark(1) == '.' && !date->is_sure;
    if (!is_number) ask_for_date(*date, out);
    return out;
  }
  At at = date ? date->end : 0;
  if (date && value.mark(at) == ',') ++at;
  if (date && (value.text(at) == "T" || value.text(at) == "at")) ++at;
  const auto time = read_time(value, at);
  if (!time || after_point(time->end) != value.size()) return out;
  if (!date) {
    if (value.size() > 1 || value.width(0) == 0) ask_for_time(*time, {}, out);
    return out;
  }
  for (const DateReading& reading : date->readings) {
    if (kind_of(reading.date) == Kind::date) ask_for_time(*time, reading.date, out);
  }
  return out;
}

}  // namespace holdform::quantities
