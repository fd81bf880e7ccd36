#include "quantities/durations.hpp"

#include <charconv>
#include <cstddef>

#include "quantities/number_words.hpp"

namespace holdform::quantities {

std::optional<Duration> read_duration(const Tokens& tokens, const Decimal& count, At end) {
  // Contracts write "two (2) years" and "a two-year term".
  At at = end;
  if (tokens.mark(at) == '(' && tokens.width(at + 1) > 0 && tokens.mark(at + 2) == ')') at += 2;
  if (tokens.mark(at) == ')') ++at;
  if (tokens.mark(at) == '-') ++at;
  if (tokens.has(at, Role::date_filler) && !tokens.has(at, Role::months, Role::seconds)) ++at;
  const Role unit = tokens.has(at, Role::months) ? Role::months : Role::seconds;
  if (!is_meant_as(tokens, at, unit)) return {};
  const auto hundredths = count.shifted(2).whole();
  if (!hundredths || *hundredths > power_of_ten(10)) return {};
  const std::uint64_t length = *hundredths * static_cast<std::uint64_t>(tokens.value(at, unit));
  if (length % 100 != 0) return {};
  return unit == Role::months ? Duration{length / 100, 0, at + 1}
                              : Duration{0, length / 100, at + 1};
}

std::optional<Duration> extend_duration(const Tokens& tokens, Duration duration) {
  constexpr int most_units = 6;
  const At first_end = duration.end;
  for (int units = 1; units < most_units; ++units) {
    At at = duration.end;
    if (tokens.mark(at) == ',') ++at;
    if (tokens.has(at, Role::joiner)) ++at;
    std::optional<Amount> count = read_number_words(tokens, at);
    if (tokens.integer(at) >= 0) count = {Decimal(std::uint64_t(tokens.integer(at))), at + 1};
    const auto more = count ? read_duration(tokens, count->value, count->end) : std::nullopt;
    if (!more || !tokens.near(at, Gap::space)) break;
    const bool is_smaller = duration.seconds > 0
                                ? more->months == 0 && more->seconds < duration.seconds
                                : more->months < duration.months;
    if (!is_smaller) break;
    duration = {duration.months + more->months, duration.seconds + more->seconds, more->end};
  }
  return duration.end > first_end ? std::optional(duration) : std::nullopt;
}

std::optional<Duration> read_iso_duration(std::string_view text) {
  constexpr std::string_view units = "YMWDTHMS";
  constexpr std::size_t time_starts = 4;
  constexpr std::uint64_t lengths[] = {12, 1, 604800, 86400, 0, 3600, 60, 1};
  if (text.size() < 3 || text[0] != 'P' || text.back() == 'T') return {};
  Duration duration;
  std::size_t next = 0;
  for (const char *at = text.data() + 1, *end = text.data() + text.size(); at != end; ++at) {
    if (*at == 'T' && next <= time_starts) {
      next = time_starts + 1;
      continue;
    }
    std::uint32_t count = 0;
    const auto [after, error] = std::from_chars(at, end, count);
    if (error != std::errc() || after == end) return {};
    at = after;
    const std::size_t unit = units.find(*at, next);
    if (unit >= (next > time_starts ? units.size() : time_starts)) return {};
    (unit < 2 ? duration.months : duration.seconds) += count * lengths[unit];
    next = unit + 1;
  }
  return duration;
}

}  // namespace holdform::quantities
