#include "accuracy/scalars.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <memory>
#include <optional>

#include "align/scalars.hpp"
#include "quantities/dates.hpp"
#include "text/ascii.hpp"
#include "text/edit_distance.hpp"
#include "text/utf8.hpp"

namespace holdform::accuracy {
namespace {

using schema::ScalarRule;

bool is_white_space(char32_t code) {
  const utf8proc_category_t category = utf8proc_category(utf8proc_int32_t(code));
  return (code >= '\t' && code <= '\r') || code == 0x85 ||
         (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

/// In one letter case, without white space, and with one spelling of each accented letter.
std::string folded(std::string_view written) {
  std::string kept;
  kept.reserve(written.size() + 1);
  bool is_ascii = true;
  for (std::size_t offset = 0; offset < written.size();) {
    const std::size_t start = offset;
    if (const char c = written[offset]; text::is_ascii(c)) {
      if (c != ' ' && (c < '\t' || c > '\r')) kept += text::to_lower(c);
      ++offset;
    } else if (!is_white_space(text::next_code_point(written, offset))) {
      kept += written.substr(start, offset - start);
      is_ascii = false;
    }
  }
  if (is_ascii) return kept;
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(kept.data()), std::ssize(kept),
                   &mapped, utf8proc_option_t(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
  const std::unique_ptr<void, decltype(&std::free)> owner(mapped, &std::free);
  // Text with a lone surrogate cannot be mapped.
  return size < 0 ? kept : std::string(reinterpret_cast<const char*>(mapped), std::size_t(size));
}

/// Nothing unless the whole text is a date that can be only one day, month or day of a year.
std::optional<quantities::Date> date_in(std::string_view written, ScalarRule::Dates dates) {
  using quantities::Order;
  constexpr std::size_t longest = 80;
  constexpr std::size_t iso_day = 10;
  if (written.size() > longest) return std::nullopt;
  // Spreadsheets and data frames add a time to a day.
  if (written.size() > iso_day + 3 && written[4] == '-' && written[iso_day + 3] == ':') {
    written = written.substr(0, iso_day);
  }
  const quantities::Tokens tokens(written);
  auto mention = quantities::read_date(tokens, 0);
  if (!mention || mention->end != tokens.size()) return std::nullopt;
  std::vector<quantities::DateReading>& readings = mention->readings;
  if (dates != ScalarRule::Dates::unambiguous) {
    const Order order =
        dates == ScalarRule::Dates::day_first ? Order::day_first : Order::month_first;
    const auto found = std::ranges::find(readings, order, &quantities::DateReading::order);
    if (found != readings.end()) return found->date;
  }
  const auto is_first = [&](const auto& reading) { return reading.date == readings[0].date; };
  if (readings.empty() || !std::ranges::all_of(readings, is_first)) return std::nullopt;
  return readings[0].date;
}

std::u32string compared_characters(json::Value string, const ScalarRule& rule) {
  const std::string compared = rule.exact ? std::string(string.string()) : folded(string.string());
  std::u32string characters;
  for (std::size_t at = 0; at < compared.size();) characters += text::next_code_point(compared, at);
  return characters;
}

bool is_similar(json::Value got, json::Value expected, const ScalarRule& rule) {
  const std::u32string ours = compared_characters(got, rule);
  const std::u32string theirs = compared_characters(expected, rule);
  // One tenth of ten characters is one edit, though 1 - 0.9 is a little less as a double.
  const auto most =
      std::size_t((1 - rule.fuzzy) * double(std::max(ours.size(), theirs.size())) + 1e-9);
  return text::edit_distance<char32_t>(ours, theirs, most) <= most;
}

bool is_close(double got, double expected, const ScalarRule& rule) {
  const double allowed = std::max(rule.tolerance, rule.relative_tolerance * std::abs(expected));
  // 1.01 is within 0.01 of 1, though not as doubles.
  const double rounding =
      2 * std::numeric_limits<double>::epsilon() * std::max(std::abs(got), std::abs(expected));
  return allowed > 0 && std::isfinite(rounding) && std::abs(got - expected) <= allowed + rounding;
}

}  // namespace

std::string key_of(json::Value scalar, const ScalarRule& rule) {
  if (!scalar.is_string()) return align::scalar_key(scalar).value_or("");
  if (rule.dates != ScalarRule::Dates::no) {
    if (const auto date = date_in(scalar.string(), rule.dates)) {
      return "d" + std::to_string((date->year * 100 + date->month) * 100 + date->day);
    }
  }
  // No other key ends in a quote.
  return (rule.exact ? std::string(scalar.string()) : folded(scalar.string())) + '"';
}

bool is_within_tolerance(json::Value got, json::Value expected, const ScalarRule& rule) {
  if (got.is_string() && expected.is_string()) {
    return rule.fuzzy < 1 && is_similar(got, expected, rule);
  }
  const std::optional<double> ours = got.to_double();
  const std::optional<double> theirs = expected.to_double();
  return ours && theirs && is_close(*ours, *theirs, rule);
}

bool is_right(json::Value got, json::Value expected, const ScalarRule& rule) {
  if (got == expected) return true;
  if (got.is_string() && expected.is_string() && key_of(got, rule) == key_of(expected, rule)) {
    return true;
  }
  return has_tolerance(rule) && is_within_tolerance(got, expected, rule);
}

}  // namespace holdform::accuracy
