#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

namespace holdform::json {

/// An exact view of a JSON number of any length, for comparing. It borrows the digits.
class Number {
 public:
  /// Zero.
  Number() = default;
  /// `digits` must be a JSON number, as from Value::digits().
  explicit Number(std::string_view digits);

  [[nodiscard]] bool is_zero() const { return head_ == 0; }
  [[nodiscard]] bool is_negative() const { return negative_; }
  /// True for 12, 12.0 and 1.2e1 alike.
  [[nodiscard]] bool is_integer() const { return is_zero() || magnitude_ >= significant_; }
  [[nodiscard]] std::optional<std::int64_t> to_integer() const;
  /// Exact. Nothing, if both numbers are so long that dividing would pass the work limit.
  [[nodiscard]] std::optional<bool> is_multiple_of(const Number& divisor) const;
  /// Equal for equal numbers, however they are spelt.
  [[nodiscard]] std::uint64_t hash() const;

  friend std::strong_ordering operator<=>(const Number& left, const Number& right) {
    if (left.negative_ != right.negative_) return right.negative_ <=> left.negative_;
    return left.negative_ ? compare_sizes(right, left) : compare_sizes(left, right);
  }
  friend bool operator==(const Number& left, const Number& right) {
    return std::is_eq(left <=> right);
  }

 private:
  static constexpr int head_digits = 19;

  static std::strong_ordering compare_sizes(const Number& left, const Number& right) {
    if (left.is_zero() || right.is_zero()) return left.head_ <=> right.head_;
    if (left.magnitude_ != right.magnitude_) return left.magnitude_ <=> right.magnitude_;
    if (left.head_ != right.head_) return left.head_ <=> right.head_;
    return compare_tails(left, right);
  }
  static std::strong_ordering compare_tails(const Number& left, const Number& right);

  // The number is 0.DIGITS times ten to the power of magnitude_.
  std::string_view run_;    // From the first to the last non-zero digit; may hold the point.
  std::uint64_t head_ = 0;  // The first 19 of them, padded with zeros.
  std::int64_t magnitude_ = 0;
  std::int32_t significant_ = 0;
  bool negative_ = false;
};

}  // namespace holdform::json
