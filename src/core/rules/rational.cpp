#include "rules/rational.hpp"

#include <algorithm>
#include <charconv>
#include <string>
#include <utility>

#include "text/ascii.hpp"

namespace holdform::rules {
namespace {

constexpr std::uint32_t limb_base = 1'000'000'000;
constexpr std::size_t limb_digits = 9;

void trim(Natural& number) {
  while (!number.empty() && number.back() == 0) number.pop_back();
}

Natural natural_of(std::string_view digits) {
  Natural number;
  while (!digits.empty()) {
    const std::size_t count = std::min(digits.size(), limb_digits);
    const char* const end = digits.data() + digits.size();
    std::from_chars(end - count, end, number.emplace_back());
    digits.remove_suffix(count);
  }
  trim(number);
  return number;
}

std::strong_ordering order_of(const Natural& left, const Natural& right) {
  if (left.size() != right.size()) return left.size() <=> right.size();
  const auto differing = std::mismatch(left.rbegin(), left.rend(), right.rbegin());
  if (differing.first == left.rend()) return std::strong_ordering::equal;
  return *differing.first <=> *differing.second;
}

/// Adds `factor` times `other`. The result must not be negative.
void add_multiple(Natural& number, const Natural& other, std::int64_t factor) {
  number.resize(std::max(number.size(), other.size()) + 1);
  std::int64_t carry = 0;
  for (std::size_t i = 0; i < number.size(); ++i) {
    carry += number[i] + (i < other.size() ? factor * other[i] : 0);
    const std::int64_t limb = (carry % limb_base + limb_base) % limb_base;
    number[i] = std::uint32_t(limb);
    carry = (carry - limb) / limb_base;
  }
  trim(number);
}

/// The number without its `dropped` lowest limbs.
double top_of(const Natural& number, std::size_t dropped) {
  double top = 0;
  for (std::size_t i = number.size(); i > dropped; --i) top = top * limb_base + number[i - 1];
  return top;
}

Rational bounded(bool negative, Natural numerator, Natural denominator) {
  if (numerator.empty()) return {};
  if (std::max(numerator.size(), denominator.size()) > max_digits / limb_digits) throw PastLimit();
  return {negative, std::move(numerator), std::move(denominator)};
}

}  // namespace

Rational negated(Rational number) {
  number.negative = !number.negative && !number.is_zero();
  return number;
}

Natural Arithmetic::product(const Natural& left, const Natural& right) const {
  counter_.spend(2 + std::uint64_t{left.size() + 1} * (right.size() + 1) / 4);
  Natural result(left.size() + right.size());
  for (std::size_t i = 0; i < left.size(); ++i) {
    std::uint64_t carry = 0;
    for (std::size_t j = 0; j < right.size(); ++j) {
      carry += result[i + j] + std::uint64_t{left[i]} * right[j];
      result[i + j] = std::uint32_t(carry % limb_base);
      carry /= limb_base;
    }
    result[i + right.size()] = std::uint32_t(carry);
  }
  trim(result);
  return result;
}

Arithmetic::Division Arithmetic::division(const Natural& dividend, const Natural& divisor) const {
  counter_.spend(4 + std::uint64_t{dividend.size()} * (2 + divisor.size()));
  Division result{Natural(dividend.size()), {}};
  const std::size_t dropped = divisor.size() - std::min<std::size_t>(divisor.size(), 3);
  for (std::size_t i = dividend.size(); i-- > 0;) {
    result.rest.insert(result.rest.begin(), dividend[i]);
    // The estimate is off by far less than 1, so one below it is never too much.
    const double estimate = top_of(result.rest, dropped) / top_of(divisor, dropped);
    std::int64_t limb = std::max<std::int64_t>(std::int64_t(estimate) - 1, 0);
    add_multiple(result.rest, divisor, -limb);
    for (; std::is_gteq(order_of(result.rest, divisor)); ++limb) {
      add_multiple(result.rest, divisor, -1);
    }
    result.quotient[i] = std::uint32_t(limb);
  }
  trim(result.quotient);
  return result;
}

Natural Arithmetic::common_divisor(Natural left, Natural right) const {
  while (!right.empty()) {
    left = division(left, right).rest;
    std::swap(left, right);
  }
  return left;
}

Rational Arithmetic::read(std::string_view digits) const {
  counter_.spend(4 + digits.size() / 4);
  const std::size_t mark = std::min(digits.find_first_of("eE"), digits.size());
  std::int64_t exponent =
      mark < digits.size() ? std::stoll(std::string(digits.substr(mark + 1))) : 0;
  std::string numerator;
  bool in_fraction = false;
  for (const char c : digits.substr(0, mark)) {
    in_fraction |= c == '.';
    if (!text::is_digit(c)) continue;
    if (c != '0' || !numerator.empty()) numerator += c;
    if (in_fraction) --exponent;
  }
  if (numerator.empty()) return {};
  for (; numerator.back() == '0'; ++exponent) numerator.pop_back();

  const auto zeros = std::size_t(std::abs(exponent));
  if (zeros > max_digits) throw PastLimit();
  counter_.spend(zeros / 4);
  std::string denominator = "1";
  (exponent < 0 ? denominator : numerator).append(zeros, '0');
  return bounded(digits[0] == '-', natural_of(numerator), natural_of(denominator));
}

Rational Arithmetic::add(const Rational& left, const Rational& right) const {
  // The least common denominator keeps a long sum short.
  Natural left_scale{1};
  Natural right_scale{1};
  if (left.denominator != right.denominator) {
    const Natural common = common_divisor(left.denominator, right.denominator);
    left_scale = division(right.denominator, common).quotient;
    right_scale = division(left.denominator, common).quotient;
  }
  Natural larger = product(left.numerator, left_scale);
  Natural smaller = product(right.numerator, right_scale);
  const bool swapped = std::is_lt(order_of(larger, smaller));
  if (swapped) std::swap(larger, smaller);
  add_multiple(larger, smaller, left.negative == right.negative ? 1 : -1);
  return bounded(swapped ? right.negative : left.negative, std::move(larger),
                 product(left.denominator, left_scale));
}

Rational Arithmetic::multiply(const Rational& left, const Rational& right) const {
  return bounded(left.negative != right.negative, product(left.numerator, right.numerator),
                 product(left.denominator, right.denominator));
}

Rational Arithmetic::divide(const Rational& left, const Rational& right) const {
  return multiply(left, {right.negative, right.denominator, right.numerator});
}

Rational Arithmetic::remainder(const Rational& left, const Rational& right) const {
  Division parts = division(product(left.numerator, right.denominator),
                            product(right.numerator, left.denominator));
  return bounded(left.negative, std::move(parts.rest),
                 product(left.denominator, right.denominator));
}

std::strong_ordering Arithmetic::compare(const Rational& left, const Rational& right) const {
  if (left.negative != right.negative) return right.negative <=> left.negative;
  const Natural first = product(left.numerator, right.denominator);
  const Natural second = product(right.numerator, left.denominator);
  return left.negative ? order_of(second, first) : order_of(first, second);
}

std::optional<std::size_t> Arithmetic::to_index(const Rational& number) const {
  const Division parts = division(number.numerator, number.denominator);
  if (number.negative || !parts.rest.empty() || parts.quotient.size() > 1) return std::nullopt;
  return parts.quotient.empty() ? 0 : parts.quotient[0];
}

}  // namespace holdform::rules
