#include "quantities/dates.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <utility>

namespace holdform::quantities {
namespace {

/// The orders that the text shows in dates that can be read in one way only, or in "dd/mm/yyyy".
class Orders {
 public:
  Orders(const Tokens& tokens, const std::vector<DateMention>& mentions) {
    for (const DateMention& mention : mentions) {
      if (!mention.is_sure) continue;
      const unsigned orders = orders_of(mention);
      if (orders == bit(Order::day_first) || orders == bit(Order::month_first)) shown_ |= orders;
    }
    for (At at = 0; at < tokens.size(); ++at) {
      if (!tokens.has(at, Role::date_pattern) || !tokens.is_word(at + 4) ||
          tokens.mark(at + 1) == 0 || tokens.mark(at + 1) != tokens.mark(at + 3)) {
        continue;
      }
      const int first = tokens.value(at, Role::date_pattern);
      if (first + tokens.value(at + 2, Role::date_pattern) != 5) continue;
      if (tokens.mark(at - 1) != tokens.mark(at + 1)) {
        shown_ |= bit(first == 3 ? Order::day_first : Order::month_first);
      }
    }
  }

  void apply(const Tokens& tokens, DateMention& mention) const {
    // Points go with the day first, wherever they are the custom.
    const bool is_dotted = tokens.mark(mention.first + 1) == '.' && !tokens.has_syllables();
    const unsigned allowed = shown_ == 0 && is_dotted ? bit(Order::day_first) : shown_;
    if ((orders_of(mention) & allowed) == 0) return;
    std::erase_if(mention.readings, [&](const DateReading& reading) {
      return reading.order != Order::fixed && (bit(reading.order) & allowed) == 0;
    });
  }

 private:
  static unsigned bit(Order order) { return 1U << static_cast<unsigned>(order); }
  static unsigned orders_of(const DateMention& mention) {
    unsigned orders = 0;
    for (const DateReading& reading : mention.readings) orders |= bit(reading.order);
    return orders;
  }

  unsigned shown_ = 0;
};

bool joins_range(const Tokens& tokens, At at) {
  const char32_t mark = tokens.mark(at);
  return mark == '-' || mark == '~' || mark == '&' || tokens.has(at, Role::range);
}

/// A day on its own, in the month of `other`.
std::optional<DateMention> day_beside(const Tokens& tokens, At at, At end,
                                      const DateMention& other) {
  if (tokens.width(at) == 0 || tokens.width(at) > 2 || tokens.integer(at) == 0) return {};
  DateMention mention{.first = at, .end = end, .is_sure = false, .has_words = true};
  for (const DateReading& reading : other.readings) {
    const Date date{reading.date.year, reading.date.month, tokens.integer(at)};
    const bool in_order =
        at < other.first ? date.day < reading.date.day : date.day > reading.date.day;
    if (date.is_valid() && in_order && reading.date.day > 0) {
      mention.readings.push_back({date, reading.order});
    }
  }
  return mention.readings.empty() ? std::nullopt : std::optional(std::move(mention));
}

/// The 3 of "3-5 May 2018" and of "vom 3. bis 5. Mai".
std::optional<DateMention> read_day_before(const Tokens& tokens, const DateMention& mention) {
  At at = mention.first - 1;
  if (tokens.has(at, Role::date_filler)) --at;
  if (tokens.width(mention.first) == 0 || !joins_range(tokens, at--)) return {};
  if (tokens.mark(at) == '.' || tokens.has(at, Role::ordinal_suffix)) --at;
  if (tokens.link(at - 1) != 0 || (!mention.has_words && !mention.is_sure)) return {};
  return day_beside(tokens, at, at + 1, mention);
}

/// The 5 of "May 3-5, 2018" and of 5月3日～5日. The year after it is that of both days.
std::optional<DateMention> read_day_after(const Tokens& tokens, DateMention& mention) {
  const At at = mention.end + 1;
  const bool ends_with_day = mention.has_words && mention.year_at != mention.end - 1 &&
                             !tokens.has(mention.end - 1, Role::month);
  if (!ends_with_day || !joins_range(tokens, mention.end) || read_date(tokens, at)) return {};
  At end = at + 1;
  if (tokens.has(end, Role::ordinal_suffix) || tokens.value(end, Role::date_unit) == 3) ++end;
  const At year_at = end + (tokens.mark(end) == ',' ? 1 : 0);
  if (tokens.link(end) != 0 && tokens.width(year_at) != 4) return {};
  auto last = day_beside(tokens, at, end, mention);
  if (!last || tokens.width(year_at) != 4 || mention.year_at >= 0) return last;
  for (DateMention* day : {&mention, &*last}) {
    for (DateReading& reading : day->readings) reading.date.year = tokens.integer(year_at);
    std::erase_if(day->readings,
                  [](const DateReading& reading) { return !reading.date.is_valid(); });
    day->end = year_at + 1;
  }
  return last;
}

/// A date of the mention that has a year, if it surely is a date.
std::optional<Date> dated(const DateMention& mention) {
  if (mention.readings.empty() || (!mention.is_sure && !mention.has_words)) return {};
  const Date& date = mention.readings.front().date;
  return date.year > 0 ? std::optional(date) : std::nullopt;
}

/// The year of a range's end is also that of its start, or the one after.
int year_in_range(Date date, const Date& other, bool is_start) {
  const auto own = std::pair(date.month, date.day);
  const auto others = std::pair(other.month, other.day == 0 ? date.day : other.day);
  if (is_start) return own > others ? other.year - 1 : other.year;
  return own < others ? other.year + 1 : other.year;
}

/// Of the years of the dates around it, the one that brings it closest to them.
int nearest_year(Date date, const std::vector<Date>& around) {
  int best = 0;
  int least = 0;
  for (const Date& other : around) {
    date.year = other.year;
    const int distance = std::abs(date.serial() - other.serial());
    if (best == 0 || distance < least) {
      best = other.year;
      least = distance;
    }
  }
  return best;
}

/// Gives a year to each day without one, as in the rows of a statement.
void add_years(const Tokens& tokens, std::vector<DateMention>& mentions) {
  std::vector<std::pair<std::size_t, Date>> known;
  for (std::size_t at = 0; at < mentions.size(); ++at) {
    if (const auto date = dated(mentions[at])) known.emplace_back(at, *date);
  }
  std::size_t next = 0;
  std::vector<Date> around;
  for (std::size_t at = 0; at < mentions.size() && !known.empty(); ++at) {
    while (next < known.size() && known[next].first <= at) ++next;
    DateMention& mention = mentions[at];
    const auto is_range = [&](const DateMention& start, const DateMention& end) {
      return end.first - start.end <= 2 && joins_range(tokens, end.first - 1);
    };
    const bool starts_range = next < known.size() && is_range(mention, mentions[known[next].first]);
    const bool ends_range = next > 0 && known[next - 1].first < at &&
                            is_range(mentions[known[next - 1].first], mention);
    around.clear();
    for (std::size_t other = next < 2 ? 0 : next - 2; other <= next && other < known.size();
         ++other) {
      around.push_back(known[other].second);
    }
    for (std::size_t count = mention.readings.size(), each = 0; each < count; ++each) {
      DateReading reading = mention.readings[each];
      Date& date = reading.date;
      if (date.year > 0) continue;
      if (starts_range || ends_range) {
        date.year = year_in_range(date, known[starts_range ? next : next - 1].second, starts_range);
      } else {
        date.year = nearest_year(date, around);
      }
      if (date.is_valid()) mention.readings.push_back(reading);
    }
  }
}

}  // namespace

std::vector<DateMention> read_dates(const Tokens& tokens) {
  std::vector<DateMention> mentions;
  for (At at = 0; at < tokens.size();) {
    std::optional<DateMention> mention = read_date(tokens, at);
    if (!mention) {
      // The pieces of a number in words start no date of their own.
      const bool is_piece = tokens.has(at, Role::number, Role::scale);
      for (++at; is_piece && tokens.touches(at) && tokens.has(at, Role::number, Role::scale);) ++at;
      continue;
    }
    auto before = read_day_before(tokens, *mention);
    if (before && (mentions.empty() || mentions.back().end <= before->first)) {
      mentions.push_back(std::move(*before));
    }
    auto after = read_day_after(tokens, *mention);
    at = after ? after->end : mention->end;
    mentions.push_back(std::move(*mention));
    if (after) mentions.push_back(std::move(*after));
  }
  const Orders orders(tokens, mentions);
  for (DateMention& mention : mentions) orders.apply(tokens, mention);
  add_years(tokens, mentions);
  return mentions;
}

}  // namespace holdform::quantities
