#include "json/number.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <string>

#include "text/ascii.hpp"

namespace holdform::json {
namespace {

constexpr auto powers_of_ten = [] {
  std::array<std::uint64_t, 20> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

constexpr std::int64_t max_division_steps = 1'000'000;

std::int64_t read_exponent(std::string_view text) {
  if (text.front() == '+') text.remove_prefix(1);
  std::int64_t exponent = 0;
  std::from_chars(text.data(), text.data() + text.size(), exponent);
  return exponent;
}

template <typename Take>
void for_each_digit(std::string_view run, std::int64_t zeros, Take take) {
  for (const char digit : run) {
    if (digit != '.') take(digit);
  }
  for (; zeros > 0; --zeros) take('0');
}

/// Both are digits without leading zeros. Leaves `remainder` below `divisor`.
void reduce(std::string& remainder, std::string_view divisor) {
  while (remainder.size() > divisor.size() ||
         (remainder.size() == divisor.size() && remainder >= divisor)) {
    int borrow = 0;
    for (std::size_t i = 1; i <= remainder.size(); ++i) {
      char& digit = remainder[remainder.size() - i];
      const int taken = i <= divisor.size() ? divisor[divisor.size() - i] - '0' : 0;
      const int difference = digit - '0' - taken - borrow;
      borrow = difference < 0 ? 1 : 0;
      digit = char('0' + difference + 10 * borrow);
    }
    remainder.erase(0, remainder.find_first_not_of('0'));
  }
}

}  // namespace

Number::Number(std::string_view digits) {
  const bool minus = digits.front() == '-';
  std::size_t at = minus ? 1 : 0;
  std::size_t first = 0;
  std::size_t last = 0;
  int count = 0;  // Digits from the first that is not zero.
  bool after_point = false;
  for (; at < digits.size() && (text::is_digit(digits[at]) || digits[at] == '.'); ++at) {
    const char digit = digits[at];
    if (digit == '.') {
      after_point = true;
    } else if (count == 0 && digit == '0') {
      magnitude_ -= after_point ? 1 : 0;
    } else {
      if (count == 0) first = at;
      if (++count <= head_digits) head_ = head_ * 10 + std::uint64_t(digit - '0');
      magnitude_ += after_point ? 0 : 1;
      if (digit != '0') {
        last = at;
        significant_ = count;
      }
    }
  }
  if (count == 0) {
    magnitude_ = 0;
    return;
  }
  negative_ = minus;
  run_ = digits.substr(first, last - first + 1);
  if (count < head_digits) head_ *= powers_of_ten[std::size_t(head_digits - count)];
  if (at < digits.size()) magnitude_ += read_exponent(digits.substr(at + 1));
}

std::strong_ordering Number::compare_tails(const Number& left, const Number& right) {
  if (left.significant_ > head_digits && right.significant_ > head_digits) {
    const char* a = left.run_.data();
    const char* b = right.run_.data();
    for (int n = std::min(left.significant_, right.significant_); n > 0; --n, ++a, ++b) {
      if (*a == '.') ++a;
      if (*b == '.') ++b;
      if (*a != *b) return *a <=> *b;
    }
  }
  return left.significant_ <=> right.significant_;
}

std::optional<std::int64_t> Number::to_integer() const {
  if (!is_integer() || magnitude_ > head_digits) return std::nullopt;
  const std::uint64_t size = head_ / powers_of_ten[std::size_t(head_digits - magnitude_)];
  const std::uint64_t largest = std::numeric_limits<std::int64_t>::max();
  if (size > largest + (negative_ ? 1 : 0)) return std::nullopt;
  return std::int64_t(negative_ ? 0 - size : size);
}

std::optional<bool> Number::is_multiple_of(const Number& divisor) const {
  if (is_zero()) return true;
  if (divisor.is_zero()) return false;
  // With A and B the significant digits, the question is whether B divides A * 10^shift.
  const std::int64_t shift =
      (magnitude_ - significant_) - (divisor.magnitude_ - divisor.significant_);
  if (shift < 0) return false;  // A does not end in zero.
  // More tens only add twos and fives, and B holds fewer than four of those for each digit.
  const std::int64_t zeros = std::min(shift, std::int64_t{4} * divisor.significant_);

  if (divisor.significant_ < head_digits) {
    const std::uint64_t modulus =
        divisor.head_ / powers_of_ten[std::size_t(head_digits - divisor.significant_)];
    if (modulus == 1) return true;
    std::uint64_t remainder = 0;
    for_each_digit(run_, zeros, [&](char digit) {
      remainder = (remainder * 10 + std::uint64_t(digit - '0')) % modulus;
    });
    return remainder == 0;
  }

  if ((significant_ + zeros) * divisor.significant_ > max_division_steps) return std::nullopt;
  std::string modulus;
  for_each_digit(divisor.run_, 0, [&](char digit) { modulus += digit; });
  std::string remainder;
  for_each_digit(run_, zeros, [&](char digit) {
    if (!remainder.empty() || digit != '0') remainder += digit;
    reduce(remainder, modulus);
  });
  return remainder.empty();
}

std::uint64_t Number::hash() const {
  std::uint64_t sum =
      head_ ^ (std::uint64_t(magnitude_) * 2 + (negative_ ? 1 : 0)) * 0x9E3779B97F4A7C15U;
  if (significant_ > head_digits) {
    for_each_digit(run_, 0,
                   [&](char digit) { sum = (sum ^ std::uint8_t(digit)) * 0x100000001B3U; });
  }
  return sum;
}

}  // namespace holdform::json
