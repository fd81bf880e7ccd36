#include "changes/moment.hpp"

#include <charconv>
#include <chrono>

#include "format/text_reader.hpp"
#include "text/strings.hpp"

namespace holdform::changes {

namespace {

using format::TextReader;
using Seconds = std::optional<std::int64_t>;

// These lie less than a factor of 1,000 apart, so the size of a number tells its unit.
constexpr std::int64_t earliest = 100'000'000;
constexpr std::int64_t latest = 7'258'118'400;

Moment moment_at(Seconds seconds) {
  if (!seconds) return {};
  const bool plausible = *seconds >= earliest && *seconds < latest;
  return {plausible ? Moment::Kind::certain : Moment::Kind::implausible, *seconds};
}

Moment from_epoch(double number) {
  for (const double per_second : {1e0, 1e3, 1e6, 1e9}) {
    const double seconds = number / per_second;
    if (seconds >= double(earliest) && seconds < double(latest)) {
      return moment_at(std::int64_t(seconds));
    }
  }
  return {number == 0 ? Moment::Kind::implausible : Moment::Kind::unreadable};
}

Seconds seconds_of(int year, int month, int day, Seconds clock) {
  const auto date = std::chrono::year(year) / month / day;
  if (!clock || !date.ok()) return std::nullopt;
  return std::int64_t(std::chrono::sys_days(date).time_since_epoch().count()) * 86'400 + *clock;
}

void skip_any(TextReader& text, std::string_view characters) {
  text.take_while([&](char c) { return format::is_one_of(c, characters); });
}

std::optional<int> take_short_number(TextReader& text, int max) {
  const auto two = text.take_number(2, max);
  return two ? two : text.take_number(1, max);
}

/// The seconds by which the zone that ends the text is ahead of UTC.
Seconds take_zone(TextReader& text) {
  skip_any(text, " ");
  if (!text.take("z") && !text.take("utc")) text.take("gmt");
  const int sign = text.take("-") ? -1 : 1;
  if (sign > 0 && !text.take("+")) return text.at_end() ? Seconds(0) : std::nullopt;
  const auto hours = take_short_number(text, 23);
  text.take(":");
  const int minutes = text.take_number(2, 59).value_or(0);
  // Go and Java add the zone's name to its offset.
  if (!hours || !(text.at_end() || text.take(" ") || text.take("["))) return std::nullopt;
  return sign * (*hours * 3600 + minutes * 60);
}

/// What follows a date, as seconds from its midnight in UTC.
Seconds take_clock(TextReader& text) {
  skip_any(text, "Tt_:, ");
  if (text.at_end()) return 0;
  auto hour = take_short_number(text, 24);
  text.take(":");
  const auto minute = text.take_number(2, 59);
  if (!hour || !minute) return std::nullopt;
  text.take(":");
  const int second = text.take_number(2, 60).value_or(0);
  if (text.take(".") || text.take(",")) text.take_while(text::is_digit);
  skip_any(text, " ");
  if (text.take("am")) {
    *hour %= 12;
  } else if (text.take("pm")) {
    hour = *hour % 12 + 12;
  }
  const Seconds zone = take_zone(text);
  return zone ? Seconds(*hour * 3600 + *minute * 60 + second - *zone) : std::nullopt;
}

std::optional<int> take_named(TextReader& text, std::string_view abbreviations) {
  for (std::size_t at = 0; at < abbreviations.size(); at += 3) {
    if (!text.take(abbreviations.substr(at, 3))) continue;
    text.take_while(text::is_letter);
    skip_any(text, "-/., ");
    return int(at / 3) + 1;
  }
  return std::nullopt;
}

std::optional<int> take_month_name(TextReader& text) {
  return take_named(text, "janfebmaraprmayjunjulaugsepoctnovdec");
}

/// "2026-03-09", "2026/3/9" or "20260309".
Seconds year_first(TextReader text) {
  const auto year = text.take_number(4, 9999);
  const bool is_compact = !text.at_end() && text::is_digit(text.rest().front());
  const auto take_part = [&](int max) {
    skip_any(text, "-/.");
    return is_compact ? text.take_number(2, max) : take_short_number(text, max);
  };
  const auto month = take_part(12);
  const auto day = take_part(31);
  return year && month && day ? seconds_of(*year, *month, *day, take_clock(text)) : std::nullopt;
}

/// "Mon, 9 Mar 2026", "March 9, 2026" or "09/03/2026".
Moment year_last(TextReader text) {
  take_named(text, "montuewedthufrisatsun");
  auto month = take_month_name(text);
  const auto first = take_short_number(text, 31);
  skip_any(text, "-/., ");
  if (!month) month = take_month_name(text);
  const auto second = month ? month : take_short_number(text, 31);
  skip_any(text, "-/.");
  const auto year = text.take_number(4, 9999);
  if (!first || !second || !year) return {};
  const Seconds clock = take_clock(text);
  const Seconds day_first = seconds_of(*year, *second, *first, clock);
  if (month) return moment_at(day_first);
  const Seconds month_first = seconds_of(*year, *first, *second, clock);
  const Moment either = moment_at(day_first ? day_first : month_first);
  if (either.kind != Moment::Kind::certain) return either;
  return {Moment::Kind::day_or_month, 0, day_first, month_first};
}

}  // namespace

Moment read_moment(std::string_view text) {
  text = text::trimmed(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && end == text.data() + text.size()) {
    // As milliseconds, 202603091405 would be in 1976.
    if (text.size() == 12 && text.starts_with("20")) {
      if (const Seconds seconds = year_first(TextReader(text))) return moment_at(seconds);
    }
    // 20260309 and 20260309140500 are no plausible count of any unit.
    const Moment epoch = from_epoch(number);
    if (epoch.kind != Moment::Kind::unreadable || (text.size() != 8 && text.size() != 14)) {
      return epoch;
    }
  }
  const Seconds seconds = year_first(TextReader(text));
  return seconds ? moment_at(seconds) : year_last(TextReader(text));
}

}  // namespace holdform::changes
