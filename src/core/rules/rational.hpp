// Exact arithmetic. A quotient stays a fraction, so nothing is ever rounded.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "rules/step_counter.hpp"

namespace holdform::rules {

/// Of a numerator or a denominator.
inline constexpr std::size_t max_digits = 1800;

/// Digits in base 10^9, lowest first, with no zero on top.
using Natural = std::vector<std::uint32_t>;

/// Not kept in lowest terms. Zero is never negative.
struct Rational {
  bool negative = false;
  Natural numerator;
  Natural denominator{1};

  [[nodiscard]] bool is_zero() const { return numerator.empty(); }
};

[[nodiscard]] Rational negated(Rational number);

/// Each operation throws PastLimit if it passes the budget, or `max_digits`.
class Arithmetic {
 public:
  explicit Arithmetic(StepCounter counter) : counter_(counter) {}

  /// `digits` must be a JSON number.
  [[nodiscard]] Rational read(std::string_view digits) const;
  [[nodiscard]] Rational add(const Rational& left, const Rational& right) const;
  [[nodiscard]] Rational multiply(const Rational& left, const Rational& right) const;
  // For these two, `right` must not be zero. A remainder has the sign of `left`.
  [[nodiscard]] Rational divide(const Rational& left, const Rational& right) const;
  [[nodiscard]] Rational remainder(const Rational& left, const Rational& right) const;
  [[nodiscard]] std::strong_ordering compare(const Rational& left, const Rational& right) const;
  /// The number, if it is whole, from 0 and below 10^9.
  [[nodiscard]] std::optional<std::size_t> to_index(const Rational& number) const;

 private:
  struct Division {
    Natural quotient;
    Natural rest;
  };

  [[nodiscard]] Natural product(const Natural& left, const Natural& right) const;
  [[nodiscard]] Division division(const Natural& dividend, const Natural& divisor) const;
  [[nodiscard]] Natural common_divisor(Natural left, Natural right) const;

  StepCounter counter_;
};

}  // namespace holdform::rules
