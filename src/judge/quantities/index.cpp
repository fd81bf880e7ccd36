// Dates and times are read first, since their digits are no numbers. Then come the numbers, and
// with each the duration that it may begin. A string is read by the same readers as the text.
#include "quantities/index.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <vector>

#include "quantities/calendar_readings.hpp"
#include "quantities/dates.hpp"
#include "quantities/decimal.hpp"
#include "quantities/durations.hpp"
#include "quantities/numbers.hpp"
#include "quantities/readings.hpp"
#include "quantities/times.hpp"
#include "quantities/tokens.hpp"

namespace holdform::quantities {
namespace {

/// Tells `found` the readings of a number, and of the durations that it begins.
template <typename Found>
void each_reading(const Tokens& tokens, const Decimal& number, At first, At end, Found found) {
  const auto reading = number.reading();
  if (!reading) return;
  found(*reading, first, end);
  if (reading->kind == Reading::Kind::negative_number) return;
  if (const auto duration = read_duration(tokens, number, end)) {
    found(duration->reading(), first, duration->end);
    if (const auto longer = extend_duration(tokens, *duration)) {
      found(longer->reading(), first, longer->end);
    }
  }
}

/// The readings that would bear out a value which is one number or duration.
std::vector<Reading> readings_of_amount(const Tokens& value, DecimalMark mark) {
  std::vector<Reading> out;
  // With a zero in front, digits are a code. "First" is as often a name.
  const bool is_code = value.width(0) > 1 && value.digits(0)[0] == '0';
  if (is_code || value.has(value.size() - 1, Role::ordinal, Role::roman)) {
    if (!value.has(value.size() - 1, Role::seconds)) return out;
  }
  const Claimed none(std::size_t(value.size()));
  read_numbers(value, none, mark, [&](const Decimal& number, At first, At end) {
    each_reading(value, number, first, end, [&](const Reading& reading, At from, At to) {
      if (from == 0 && to == value.size()) out.push_back(reading);
    });
  });
  return out;
}

}  // namespace

struct Index::Contents {
  explicit Contents(const Tokens& tokens) {
    const std::vector<DateMention> dates = read_dates(tokens);
    const std::vector<TimeMention> times = read_times(tokens);
    add_dates_and_times(tokens, dates, times, readings);

    const auto add_number = [&](const Decimal& number, At first, At end) {
      each_reading(tokens, number, first, end, [&](const Reading& reading, At from, At to) {
        readings.add(reading, tokens.span(from, to));
      });
    };
    Claimed claimed(std::size_t(tokens.size()));
    const auto claim = [&](const auto& mention) {
      if (mention.is_sure)
        std::fill(claimed.begin() + mention.first, claimed.begin() + mention.end, true);
    };
    std::ranges::for_each(times, claim);
    std::ranges::for_each(dates, claim);
    for (const DateMention& date : dates) {
      for (At at = date.first; at < date.end && date.is_sure; ++at) {
        if (tokens.width(at) == 4 || (tokens.width(at) > 0 && date.has_words)) {
          const auto part = Decimal(std::uint64_t(tokens.integer(at))).reading();
          if (part) readings.add(*part, tokens.span(at, at + 1));
        }
      }
    }
    decimal_mark = detect_decimal_mark(tokens, claimed);
    wholes = read_numbers(tokens, claimed, decimal_mark, add_number);
    readings.close();
  }

  Readings readings;
  std::vector<Span> wholes;
  DecimalMark decimal_mark = DecimalMark::unknown;
};

Index::Index(std::string_view text) : contents_(std::make_shared<Contents>(Tokens(text))) {}

Places Index::find_number(std::string_view digits) const {
  const auto reading = Decimal::of_json(digits).reading();
  return reading ? contents_->readings.find(*reading) : Places();
}

std::optional<Places> Index::find_string(std::string_view value) const {
  constexpr std::size_t longest = 160;
  if (value.size() > longest) return {};
  std::vector<Reading> wanted;
  if (const auto duration = read_iso_duration(value)) {
    wanted.push_back(duration->reading());
  } else {
    const Tokens tokens(value);
    wanted = readings_of_date_or_time(tokens);
    // A model writes a point, whatever the text does. It copies a comma, though.
    const bool has_comma = value.find(',') != std::string_view::npos;
    const DecimalMark mark = has_comma ? contents_->decimal_mark : DecimalMark::point;
    if (wanted.empty() || tokens.size() == 1) {
      std::ranges::copy(readings_of_amount(tokens, mark), std::back_inserter(wanted));
    }
  }
  if (wanted.empty()) return {};
  for (const Reading& reading : wanted) {
    if (const Places places = contents_->readings.find(reading); !places.empty()) return places;
  }
  return Places();
}

bool Index::splits_number(std::size_t offset) const {
  const std::vector<Span>& wholes = contents_->wholes;
  const auto next = std::ranges::upper_bound(wholes, offset, {}, &Span::end);
  return next != wholes.end() && next->begin < offset;
}

}  // namespace holdform::quantities
