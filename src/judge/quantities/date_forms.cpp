// The forms in which one date is written. dates.cpp weighs it against the rest of its text.
#include <chrono>
#include <cstddef>
#include <string_view>
#include <utility>

#include "quantities/dates.hpp"
#include "quantities/number_words.hpp"

namespace holdform::quantities {
namespace {

using Mention = std::optional<DateMention>;

/// A year, month or day as it is written.
struct Part {
  int value = 0;
  At end = 0;
  int width = 0;  // 0 for words.
};

/// Adds the reading in each century that its year may be in.
void add_reading(DateMention& mention, Date date, int year_width, Order order = Order::fixed) {
  const auto add = [&](int offset) {
    const Date whole{date.year + offset, date.month, date.day};
    if (whole.is_valid() && whole.month > 0) mention.readings.push_back({whole, order});
  };
  if (year_width == 2) {
    if (date.year < 70) add(2000);
    if (date.year > 25) add(1900);
  } else if (year_width == 3) {
    if (date.year >= 100 && date.year < 150) add(1911);  // The Republic of China's.
  } else if (date.year >= 2400 && date.year < 2700) {
    add(-543);  // Thailand's.
  } else if (year_width == 0 || (date.year >= 1000 && date.year < 2400)) {
    add(0);
  }
}

Mention if_read(DateMention mention) {
  return mention.readings.empty() ? std::nullopt : Mention(std::move(mention));
}

bool goes_on_as_number(const Tokens& tokens, At end) {
  const char32_t link = tokens.link(end);
  return link == '.' || link == ':' || (link == ',' && tokens.width(end + 1) != 4) ||
         tokens.mark(end) == '%';
}

std::optional<Part> read_part(const Tokens& tokens, At at) {
  if (tokens.width(at) > 4) return {};
  if (tokens.width(at) > 0) return Part{tokens.integer(at), at + 1, tokens.width(at)};
  if (!tokens.has(at, Role::number, Role::ordinal, Role::scale)) return {};
  const auto amount = read_number_words(tokens, at);
  const auto whole = amount ? amount->value.whole() : std::nullopt;
  if (!amount || !whole || *whole > 9999) return {};
  return Part{static_cast<int>(*whole), amount->end};
}

std::optional<Part> read_day(const Tokens& tokens, At at) {
  auto day = read_part(tokens, at);
  if (!day || day->width > 2 || day->value < 1 || day->value > 31) return {};
  const At suffix = day->end + (tokens.mark(day->end) == '-' ? 1 : 0);
  // A raised suffix comes out of a PDF after a space.
  if (tokens.has(suffix, Role::ordinal_suffix) && tokens.near(suffix, Gap::space)) {
    day->end = suffix + 1;
  } else if (tokens.mark(day->end) == U'°') {
    ++day->end;
  }
  return day;
}

/// The token after the words and marks that may stand between two parts of a date.
At after_filler(const Tokens& tokens, At at) {
  for (const At limit = at + 5; at < limit; ++at) {
    const char32_t mark = tokens.mark(at);
    if (mark != '.' && mark != ',' && mark != '-' && mark != '/' && mark != '_' && mark != ';' &&
        !tokens.has(at, Role::date_filler) && tokens.text(at) != "*") {
      break;
    }
  }
  return at;
}

/// The year that follows a month or a day which ends at `end`.
std::optional<Part> read_year_after(const Tokens& tokens, At end, bool may_be_short) {
  At at = after_filler(tokens, end);
  if (tokens.mark(at) == '\'' && tokens.width(at + 1) == 2) {
    ++at;
    may_be_short = true;
  }
  const auto year = read_part(tokens, at);
  if (!year) return {};
  if (year->width == 2) {
    const bool is_close = tokens.near(at, Gap::space) && tokens.near(end, Gap::space);
    if (!may_be_short || !is_close || goes_on_as_number(tokens, at + 1) ||
        tokens.has(at + 1, Role::month, Role::half_day, Role::clock_unit)) {
      return {};
    }
    return year;
  }
  const bool is_amount = tokens.link(year->end) == '.' || tokens.link(year->end) == ',';
  if (year->value < 1000 || year->value >= 2700 ||
      (is_amount && tokens.width(at + 2) == 2 && tokens.link(at + 3) == 0)) {
    return {};
  }
  return year;
}

/// Without a year, a short name counts only in its own language: "set" and "out" are months too.
bool is_surely_month(const Tokens& tokens, At at) {
  return is_meant_as(tokens, at, Role::month) && tokens.text(at) != "may";
}

Mention finish_named(const Tokens& tokens, DateMention mention, Date date, At month_at,
                     const std::optional<Part>& year) {
  mention.has_words = true;
  if (year) {
    mention.end = year->end;
    if (year->width > 0) mention.year_at = year->end - 1;
    date.year = year->value;
  }
  mention.is_sure = year && year->width != 2 && date.day > 0;
  if (!mention.is_sure && !is_surely_month(tokens, month_at)) return {};
  add_reading(mention, date, year ? year->width : 0);
  // In "3 May 18 boxes", the 18 is no year.
  if (year && year->width == 2 && tokens[mention.year_at].gap != Gap::none && date.day > 0) {
    add_reading(mention, {0, date.month, date.day}, 0);
  }
  return if_read(std::move(mention));
}

/// "3 May 2018", "9th day of June, 2009", "03-MAY-18", "3 XI 2018".
Mention read_day_and_month(const Tokens& tokens, At at) {
  const auto day = read_day(tokens, at);
  if (!day) return {};
  const At month_at = after_filler(tokens, day->end);
  const bool is_roman = tokens.has(month_at, Role::roman) && tokens.text(month_at)[0] < 'a';
  if (!is_roman && !tokens.has(month_at, Role::month)) return {};
  const char32_t link = tokens.link(at - 1);
  if (link == '.' || link == ':' || (link == ',' && tokens.width(at - 2) != 4)) return {};
  const auto year = read_year_after(tokens, month_at + 1, !is_roman);
  // In "Table 2 May 3, 2018", the day is the number after the month.
  if (const auto other = read_day(tokens, after_filler(tokens, month_at + 1))) {
    if (read_year_after(tokens, other->end, false) && !tokens.touches(month_at)) return {};
  }
  if (!year && !tokens.near(month_at, Gap::space)) return {};
  const int month = tokens.value(month_at, is_roman ? Role::roman : Role::month);
  return finish_named(tokens, {at, month_at + 1}, {0, month, day->value}, month_at, year);
}

/// "May 3, 2018", "May 3", "May 2018", "May-18".
Mention read_month_and_day(const Tokens& tokens, At at) {
  if (!tokens.has(at, Role::month)) return {};
  const int month = tokens.value(at, Role::month);
  const At day_at = after_filler(tokens, at + 1);
  const auto day = read_day(tokens, day_at);
  if (!day || goes_on_as_number(tokens, day->end)) {
    const auto year = read_year_after(tokens, at + 1, tokens.mark(at + 1) == '-');
    return year ? finish_named(tokens, {at}, {0, month}, at, year) : std::nullopt;
  }
  const bool has_mark =
      tokens.mark(day->end) == ',' ||
      (tokens.mark(day->end) != 0 && tokens.mark(day->end) == tokens.mark(at + 1));
  const auto year = read_year_after(tokens, day->end, has_mark);
  if (!year && !tokens.near(day_at, Gap::line)) return {};
  Mention mention = finish_named(tokens, {at, day->end}, {0, month, day->value}, at, year);
  if (mention && !year && day->width == 2 && tokens.mark(at + 1) == '-') {
    add_reading(*mention, {day->value, month}, 2);
  }
  return mention;
}

/// "2018 May 3", "2018. május 3."
Mention read_year_and_month(const Tokens& tokens, At at) {
  if (tokens.width(at) != 4) return {};
  const At month_at = at + (tokens.mark(at + 1) == '.' || tokens.mark(at + 1) == '-' ? 2 : 1);
  if (!tokens.has(month_at, Role::month) || !tokens.near(month_at, Gap::space)) return {};
  const auto day = read_day(tokens, after_filler(tokens, month_at + 1));
  if (!day || goes_on_as_number(tokens, day->end) || read_year_after(tokens, day->end, false)) {
    return {};
  }
  DateMention mention{.first = at, .end = day->end, .year_at = at, .has_words = true};
  add_reading(mention, {tokens.integer(at), tokens.value(month_at, Role::month), day->value}, 4);
  return if_read(std::move(mention));
}

/// 2024年3月14日, 令和元年五月一日, 3월 14일: each part has its unit after it.
Mention read_with_units(const Tokens& tokens, At at) {
  if (!tokens.has_syllables()) return {};
  DateMention mention{.first = at, .end = at, .has_words = true};
  const int era = tokens.value(at, tokens.has(at, Role::era) ? Role::era : Role::era_letter);
  if (era > 0) ++at;
  const auto take = [&](int unit) {
    auto part = tokens.has(at, Role::first_year) ? Part{1, at + 1} : read_part(tokens, at);
    // Forms space their characters out: 2 2 年.
    while (part && tokens.width(at) == 1 && part->width < (unit == 1 ? 4 : 2) &&
           tokens.width(part->end) == 1 && tokens.near(part->end, Gap::space)) {
      part = {part->value * 10 + tokens.integer(part->end), part->end + 1, part->width + 1};
    }
    if (!part || tokens.value(part->end, Role::date_unit) != unit) return Part{};
    mention.end = at = part->end + 1;
    return *part;
  };
  const Part year = take(1);
  const Date date{year.value, take(2).value, take(3).value};
  if (date.month == 0 || (date.year == 0 && (date.day == 0 || era > 0))) return {};
  if (year.width > 0) mention.year_at = year.end - 1;
  if (era > 0) {
    add_reading(mention, {era + date.year, date.month, date.day}, 4);
  } else {
    const int written = date.year < 100 ? 2 : (date.year < 1000 ? 3 : 4);
    add_reading(mention, date, date.year == 0 ? 0 : written);
  }
  return if_read(std::move(mention));
}

/// "ngày 3 tháng 5 năm 2018": each part has its name before it.
Mention read_with_labels(const Tokens& tokens, At at) {
  if (tokens.value(at + 1, Role::date_label) != 2 ||
      (tokens.value(at + 3, Role::date_label) != 1 && tokens.mark(at + 3) != ',')) {
    return {};
  }
  DateMention mention{.first = at, .end = at + 5, .year_at = at + 4, .has_words = true};
  add_reading(mention, {tokens.integer(at + 4), tokens.integer(at + 2), tokens.integer(at)}, 4);
  return if_read(std::move(mention));
}

/// 20180503, also with a time at its end, and 03052018.
Mention read_compact(const Tokens& tokens, At at) {
  const std::string_view digits = tokens.digits(at);
  if (digits.size() != 8 && digits.size() != 12 && digits.size() != 14) return {};
  const auto pair = [&](std::size_t from) {
    return (digits[from] - '0') * 10 + digits[from + 1] - '0';
  };
  DateMention mention{.first = at, .end = at + 1, .is_sure = false};
  const auto add = [&](std::size_t year, int month, int day, Order order) {
    if ((pair(year) != 19 && pair(year) != 20) || day == 0) return;
    add_reading(mention, {pair(year) * 100 + pair(year + 2), month, day}, 4, order);
  };
  add(0, pair(4), pair(6), Order::fixed);
  if (mention.readings.empty() && digits.size() == 8) {
    add(4, pair(2), pair(0), Order::day_first);
    add(4, pair(0), pair(2), Order::month_first);
  }
  return if_read(std::move(mention));
}

/// "14/03/2018", "2024. 3. 14", "R6.3.14".
Mention read_three_numbers(const Tokens& tokens, At at, char32_t separator) {
  if (tokens.mark(at + 3) != separator || tokens.width(at + 4) == 0 || tokens.width(at + 2) > 2 ||
      !tokens.near(at + 3, Gap::space) || !tokens.near(at + 4, Gap::line)) {
    return {};
  }
  const int first = tokens.integer(at);
  const int second = tokens.integer(at + 2);
  const int third = tokens.integer(at + 4);
  const int first_width = tokens.width(at);
  const int third_width = tokens.width(at + 4);
  const bool has_long_year = first_width == 4 || third_width == 4;
  // Only another date or a time may be chained to it, as in "2024-01-01-2024-02-01".
  if (tokens.link(at + 5) == separator &&
      !(has_long_year && separator == '-' && tokens.link(at + 7) != 0)) {
    return {};
  }
  if (second < 1 ||
      (!has_long_year && (tokens.link(at + 5) == '.' || tokens.link(at - 1) == '.'))) {
    return {};
  }
  DateMention mention{at, at + 5};
  mention.is_sure = has_long_year || (tokens.link(at + 1) != 0 && tokens.link(at + 3) != 0);
  const int era =
      tokens.value(at - 1, tokens.has(at - 1, Role::era) ? Role::era : Role::era_letter);
  if (era > 0 && first_width <= 3 && third_width <= 2 && tokens.has_syllables() && third > 0) {
    --mention.first;
    add_reading(mention, {era + first, second, third}, 4);
  } else if (first_width > 2) {
    if (third_width > 2 || third == 0 || (first_width == 3 && !tokens.has_syllables())) return {};
    mention.year_at = at;
    add_reading(mention, {first, second, third}, first_width);
  } else if ((third_width == 2 || third_width == 4) && first > 0) {
    mention.year_at = at + 4;
    add_reading(mention, {third, second, first}, third_width, Order::day_first);
    add_reading(mention, {third, first, second}, third_width, Order::month_first);
    constexpr Languages year_first = languages_of({"sv", "hu"});
    if (first_width == 2 && third_width == 2 && third > 0 &&
        (mention.readings.empty() || tokens.has_syllables() ||
         (tokens.main_language() & year_first) != 0)) {
      add_reading(mention, {first, second, third}, 2, Order::year_first);
    }
  }
  return if_read(std::move(mention));
}

/// "2018-05", "05/2018", "06/05", "3.5." Any of them may be something else.
Mention read_two_numbers(const Tokens& tokens, At at, char32_t separator) {
  if (tokens.link(at + 1) == 0 || tokens.link(at + 3) == separator) return {};
  const int first = tokens.integer(at);
  const int second = tokens.integer(at + 2);
  const int first_width = tokens.width(at);
  const int second_width = tokens.width(at + 2);
  DateMention mention{.first = at, .end = at + 3, .is_sure = false};
  const auto is_recent = [](int year) { return year >= 1900 && year < 2100; };
  if (first_width == 4 && second_width <= 2) {
    if (is_recent(first)) add_reading(mention, {first, second}, 4);
  } else if (first_width <= 2 && second_width == 4) {
    if (is_recent(second)) add_reading(mention, {second, first}, 4);
  } else if (first_width <= 2 && second_width <= 2 && first > 0 && second > 0) {
    const bool is_dotted = separator == '.' && tokens.mark(at + 3) == '.' &&
                           tokens.touches(at + 3) && tokens.main_language() != english;
    if (separator != '/' && !is_dotted) return {};
    add_reading(mention, {0, second, first}, 0, Order::day_first);
    if (!is_dotted) add_reading(mention, {0, first, second}, 0, Order::month_first);
    // As on a card.
    if (!is_dotted && first_width == 2 && second_width == 2)
      add_reading(mention, {second, first}, 2);
  }
  return if_read(std::move(mention));
}

Mention read_numeric(const Tokens& tokens, At at) {
  if (tokens.width(at) == 0) return {};
  if (tokens.width(at) > 4) return read_compact(tokens, at);
  const char32_t separator = tokens.mark(at + 1);
  if ((separator != '/' && separator != '-' && separator != '.') || tokens.width(at + 2) == 0 ||
      !tokens.near(at + 1, Gap::space) || !tokens.near(at + 2, Gap::line)) {
    return {};
  }
  const bool is_chained = tokens.link(at - 1) == separator;
  if (is_chained && (separator != '-' || tokens.link(at - 5) != '-')) return {};
  Mention mention = read_three_numbers(tokens, at, separator);
  return mention || is_chained ? mention : read_two_numbers(tokens, at, separator);
}

}  // namespace

bool Date::is_valid() const {
  if (year < 0 || year > 9999 || month < 0 || month > 12 || day < 0 || day > 31) return false;
  if (month == 0 || day == 0) return true;
  // Year 0 is a leap year, so a date without a year may be 29 February.
  return (std::chrono::year(year) / month / day).ok();
}

int Date::serial() const {
  constexpr int days_before_1970 = 719'528;
  const std::chrono::sys_days days = std::chrono::year(year) / month / (day == 0 ? 1 : day);
  return static_cast<int>(days.time_since_epoch().count()) + days_before_1970;
}

std::optional<DateMention> read_date(const Tokens& tokens, At at) {
  if (tokens.width(at) == 0 && !tokens.has(at, Role::month, Role::number, Role::ordinal,
                                           Role::scale, Role::era, Role::era_letter)) {
    return {};
  }
  for (const auto read : {read_numeric, read_with_units, read_day_and_month, read_month_and_day,
                          read_year_and_month, read_with_labels}) {
    if (Mention mention = read(tokens, at)) return mention;
  }
  return {};
}

}  // namespace holdform::quantities
