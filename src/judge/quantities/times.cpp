#include "quantities/times.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "quantities/decimal.hpp"
#include "quantities/number_words.hpp"
#include "text/ascii.hpp"

namespace holdform::quantities {
namespace {

struct Clock {
  int hour = 0;
  int minute = 0;
  int second = 0;
  At end = 0;
  bool has_seconds = false;
  /// Whether it is a time without "pm" or "Uhr" after it, as "14:30" is and "2.30" is not.
  bool stands_alone = false;
};

int two_digits(std::string_view digits, std::size_t at) {
  return at + 2 <= digits.size() ? (digits[at] - '0') * 10 + digits[at + 1] - '0' : 0;
}

bool follows_letter_t(const Tokens& tokens, At at) {
  return tokens.touches(at) && tokens.text(at - 1) == "T" && tokens.width(at - 2) > 0;
}

/// 14時30分, 2시 반, 两点半.
std::optional<Clock> read_clock_with_units(const Tokens& tokens, At at) {
  const auto take = [&](int unit) {
    int value = tokens.integer(at);
    At end = at + 1;
    if (const auto words = read_number_words(tokens, at)) {
      value = static_cast<int>(std::min<std::uint64_t>(words->value.whole().value_or(99), 99));
      end = words->end;
    }
    if (value < 0 || !tokens.is_syllable(end) || tokens.value(end, Role::clock_unit) != unit) {
      return -1;
    }
    at = end + 1;
    return value;
  };
  const int hour = take(1);
  if (hour < 0) return {};
  if (tokens.has(at, Role::half)) return Clock{hour, 30, 0, at + 1, false, true};
  const int minute = take(2);
  const int second = take(3);
  return Clock{hour, std::max(minute, 0), std::max(second, 0), at, second >= 0, true};
}

std::optional<Clock> read_clock(const Tokens& tokens, At at) {
  if (tokens.has_syllables()) {
    if (const auto clock = read_clock_with_units(tokens, at)) return clock;
  }
  const std::string_view digits = tokens.digits(at);
  if (digits.empty()) {
    const int hour = tokens.value(at, Role::number);
    return hour > 0 && hour <= 12 ? std::optional<Clock>({hour, 0, 0, at + 1}) : std::nullopt;
  }
  if (digits.size() > 2) {
    const bool after_date =
        (digits.size() == 12 || digits.size() == 14) && digits.starts_with("20");
    const std::string_view time = digits.substr(after_date ? 8 : 0);
    if (time.size() != 4 && time.size() != 6) return {};
    return Clock{two_digits(time, 0), two_digits(time, 2),
                 two_digits(time, 4), at + 1,
                 time.size() == 6,    after_date || follows_letter_t(tokens, at)};
  }
  Clock clock{.hour = tokens.integer(at), .end = at + 1};
  const char32_t link = tokens.link(at + 1);
  const bool has_h = tokens.text(at + 1) == "h" && tokens.near(at + 2, Gap::space);
  if ((link != ':' && link != '.' && !has_h) || tokens.width(at + 2) != 2) return clock;
  clock = {clock.hour, tokens.integer(at + 2), 0, at + 3, false, link != '.'};
  if (link == ':' && tokens.link(at + 3) == ':' && tokens.width(at + 4) == 2) {
    clock = {clock.hour, clock.minute, tokens.integer(at + 4), at + 5, true, true};
  }
  return clock;
}

/// "Z", "CET", "+02:00", "GMT-5".
void read_zone(const Tokens& tokens, TimeMention& time) {
  const bool in_brackets = tokens.mark(time.end) == '(';
  At at = time.end + (in_brackets ? 1 : 0);
  if (!tokens.near(at, Gap::space)) return;
  const bool is_named = tokens.has(at, Role::zone) && !text::is_lower(tokens.text(at)[0]);
  if (is_named) {
    time.zone = tokens.value(at++, Role::zone);
    time.end = at + (in_brackets && tokens.mark(at) == ')' ? 1 : 0);
  }
  const char32_t sign = tokens.mark(at);
  const int width = tokens.width(at + 1);
  // After a time without seconds, a dash starts the end of a range.
  const bool may_follow =
      is_named ? time.zone == 0
               : sign == '+' || time.has_seconds || follows_letter_t(tokens, time.first);
  if ((sign != '+' && sign != '-') || !may_follow || !tokens.touches(at + 1) || width == 0) return;
  const bool has_minutes = tokens.link(at + 2) == ':';
  const int hours = width == 4 ? tokens.integer(at + 1) / 100 : tokens.integer(at + 1);
  const int minutes = has_minutes ? tokens.integer(at + 3) : two_digits(tokens.digits(at + 1), 2);
  if (width == 3 || width > 4 || hours > 14 || minutes < 0 || minutes > 59 ||
      (has_minutes && tokens.link(at + 4) == ':')) {
    return;
  }
  time.zone = (sign == '-' ? -1 : 1) * (hours * 60 + minutes);
  time.end = at + (has_minutes ? 4 : 2);
}

/// The token of the "pm" that follows a time, or -1.
At half_day_after(const Tokens& tokens, At end) {
  // "in the evening"
  if (tokens.has(end, Role::heading) && tokens.has(end + 1, Role::date_filler)) end += 2;
  const bool is_german_at =
      tokens.text(end) == "am" && tokens.main_language() == languages_of({"de"});
  return tokens.has(end, Role::half_day) && tokens.is_word(end) && tokens.near(end, Gap::line) &&
                 !is_german_at
             ? end
             : -1;
}

/// In "2-4 pm" and "9 bis 11 Uhr", the start shares what follows the end.
std::optional<Clock> end_of_range(const Tokens& tokens, At at) {
  if (tokens.mark(at) != '-' && !tokens.has(at, Role::range)) return {};
  return read_clock(tokens, at + 1);
}

}  // namespace

std::optional<TimeMention> read_time(const Tokens& tokens, At at) {
  if (tokens.has(at, Role::named_hour)) {
    return TimeMention{at, at + 1, tokens.value(at, Role::named_hour) * 3600};
  }
  TimeMention time{.first = at};
  int half_day = -1;
  if (tokens.is_syllable(at) && tokens.has(at, Role::half_day)) {
    half_day = tokens.value(at++, Role::half_day);
  }
  if (tokens.width(at) == 0 && !tokens.has(at, Role::number, Role::scale)) return {};
  if (tokens.link(at - 1) == ':' || tokens.link(at - 1) == '.') return {};
  const auto clock = read_clock(tokens, at);
  if (!clock || clock->hour > 24 || clock->minute > 59 || clock->second > 59) return {};
  time.end = clock->end;
  time.has_seconds = clock->has_seconds;
  if (time.has_seconds && tokens.link(time.end) == '.' && tokens.width(time.end + 1) <= 9) {
    const auto unit = static_cast<int>(power_of_ten(9 - tokens.width(time.end + 1)));
    time.nanoseconds = tokens.integer(time.end + 1) * unit;
    time.end += 2;
  }
  const auto has_unit = [&](At end) {
    return tokens.value(end, Role::clock_unit) == 1 && tokens.near(end, Gap::space);
  };
  constexpr Languages dotted_times = languages_of({"sv", "da", "nb", "fi", "id"});
  bool is_time = clock->stands_alone ||
                 (tokens.link(at + 1) == '.' && clock->end > at + 1 && tokens.link(at + 3) == 0 &&
                  (tokens.main_language() & dotted_times) != 0);
  if (has_unit(time.end)) {
    // In English, "12 h" is a duration.
    is_time = is_time || tokens.width(at) == 4 || tokens.main_language() != english ||
              !tokens.has(time.end, Role::seconds);
    ++time.end;
  }
  int hour = clock->hour;
  if (const At word = half_day_after(tokens, time.end); word >= 0 && tokens.width(at) <= 2) {
    half_day = tokens.value(word, Role::half_day);
    time.end = word + 1;
  } else if (const auto last = end_of_range(tokens, time.end); last && hour <= 12) {
    is_time = is_time || (has_unit(last->end) && !tokens.has(last->end, Role::seconds));
    if (const At shared = half_day_after(tokens, last->end); shared >= 0) {
      half_day = tokens.value(shared, Role::half_day);
      if (hour % 12 > last->hour % 12) half_day = 12 - half_day;
    }
  }
  if (!is_time && half_day < 0) return {};
  if (half_day >= 0 && hour <= 12) hour = hour % 12 + half_day;
  if (hour == 24 && clock->minute + clock->second > 0) return {};
  time.seconds = hour * 3600 + clock->minute * 60 + clock->second;
  time.may_be_later = half_day < 0 && tokens.width(at) < 2 && hour > 0 && hour < 12;
  time.is_sure = tokens.link(at + 1) == ':' && (tokens.width(at) == 2 || half_day >= 0);
  read_zone(tokens, time);
  return time;
}

std::vector<TimeMention> read_times(const Tokens& tokens) {
  std::vector<TimeMention> times;
  for (At at = 0; at < tokens.size();) {
    const auto time = read_time(tokens, at);
    if (time) times.push_back(*time);
    at = time ? time->end : at + 1;
  }
  return times;
}

}  // namespace holdform::quantities
