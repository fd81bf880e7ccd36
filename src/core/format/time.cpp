#include "format/parsers.hpp"

namespace holdform::format {
namespace {

constexpr int minutes_per_day = 24 * 60;

int days_in(int year, int month) {
  if (month == 2) return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
  return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
}

bool take_date(TextReader& in) {
  const auto year = in.take_number(4, 9999);
  if (!year || !in.take("-")) return false;
  const int month = in.take_number(2, 12).value_or(0);
  return month > 0 && in.take("-") && in.take_number(2, days_in(*year, month)).value_or(0) > 0;
}

/// "01:30" gives 90.
std::optional<int> take_minutes(TextReader& in) {
  const auto hour = in.take_number(2, 23);
  const auto minute = hour && in.take(":") ? in.take_number(2, 59) : std::nullopt;
  if (!minute) return std::nullopt;
  return *hour * 60 + *minute;
}

std::optional<int> take_offset(TextReader& in) {
  if (in.take("z")) return 0;
  if (in.take("+")) return take_minutes(in);
  const auto behind = in.take("-") ? take_minutes(in) : std::nullopt;
  if (!behind) return std::nullopt;
  return -*behind;
}

/// Reads numbers with units, which come in the order given. Returns whether there was any.
bool take_amounts(TextReader& in, std::string_view units) {
  bool any = false;
  for (const char unit : units) {
    TextReader ahead = in;
    if (ahead.take_while(is_digit).empty()) break;
    if (unit == 'S' && ahead.take(".") && ahead.take_while(is_digit).empty()) break;
    if (!ahead.rest().starts_with(unit)) continue;
    ahead.skip(1);
    in = ahead;
    any = true;
  }
  return any;
}

}  // namespace

bool is_date(std::string_view text) {
  TextReader in(text);
  return take_date(in) && in.at_end();
}

bool is_time(std::string_view text) {
  TextReader in(text);
  const auto minutes = take_minutes(in);
  const auto second = minutes && in.take(":") ? in.take_number(2, 60) : std::nullopt;
  if (!second || (in.take(".") && in.take_while(is_digit).empty())) return false;
  const auto offset = take_offset(in);
  if (!offset || !in.at_end()) return false;
  // A leap second falls in the last minute of a UTC day.
  return *second < 60 || (*minutes - *offset + 1) % minutes_per_day == 0;
}

bool is_date_time(std::string_view text) {
  TextReader in(text);
  return take_date(in) && in.take("t") && is_time(in.rest());
}

bool is_duration(std::string_view text) {
  if (!text.starts_with('P')) return false;
  TextReader in(text.substr(1));
  if (take_amounts(in, "W")) return in.at_end();
  const bool has_date = take_amounts(in, "YMD");
  if (!in.rest().starts_with('T')) return has_date && in.at_end();
  in.skip(1);
  return take_amounts(in, "HMS") && in.at_end();
}

}  // namespace holdform::format
