#include "quantities/decimal.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "text/ascii.hpp"

namespace holdform::quantities {
namespace {

constexpr std::int64_t greatest_power = 1'000'000'000;

}  // namespace

Decimal::Decimal(std::uint64_t whole) {
  std::array<char, 20> digits{};
  append({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), whole).ptr});
}

Decimal Decimal::of_json(std::string_view digits) {
  Decimal number;
  number.negative_ = digits.starts_with('-');
  if (number.negative_) digits.remove_prefix(1);
  const std::string_view mantissa = digits.substr(0, digits.find_first_of("eE"));
  const std::size_t point = std::min(mantissa.find('.'), mantissa.size());
  const std::string_view decimals = mantissa.substr(std::min(point + 1, mantissa.size()));
  number.append(mantissa.substr(0, point));
  number.append(decimals);
  const std::string_view exponent = digits.substr(mantissa.size());
  std::int64_t power = 0;
  for (const char c : exponent) {
    if (text::is_digit(c)) power = std::min(power * 10 + (c - '0'), greatest_power * 10);
  }
  if (exponent.find('-') != std::string_view::npos) power = -power;
  return number.shifted(power - std::ssize(decimals));
}

void Decimal::append(std::string_view digits) {
  const auto push = [&](int digit) {
    if (count_ < 2 * part_digits) {
      std::uint64_t& part = parts_[count_ < part_digits ? 0 : 1];
      part = part * 10 + static_cast<std::uint64_t>(digit);
    }
    ++count_;
  };
  for (const char digit : digits) {
    if (digit == '0') {
      if (count_ > 0) ++zeros_;
      continue;
    }
    for (; zeros_ > 0; --zeros_) push(0);
    push(digit - '0');
  }
}

Decimal Decimal::shifted(std::int64_t power) const {
  Decimal result = *this;
  result.power_ += power;
  return result;
}

Decimal Decimal::negated() const {
  Decimal result = *this;
  result.negative_ = !negative_;
  return result;
}

std::optional<std::uint64_t> Decimal::whole() const {
  if (count_ == 0) return 0;
  const std::int64_t power = zeros_ + power_;
  if (power < 0 || count_ + power > part_digits) return {};
  return parts_[0] * power_of_ten(static_cast<int>(power));
}

std::optional<Reading> Decimal::reading() const {
  if (count_ == 0) return Reading{};
  const std::int64_t power = zeros_ + power_;
  if (count_ > 2 * part_digits || std::abs(power) > greatest_power) return {};
  // The second part may start with zeros, so its length goes with it.
  const auto length = static_cast<int>(std::max<std::int64_t>(count_ - part_digits, 0));
  return Reading{negative_ ? Reading::Kind::negative_number : Reading::Kind::number,
                 static_cast<std::int32_t>(power), parts_[0], power_of_ten(length) + parts_[1]};
}

}  // namespace holdform::quantities
