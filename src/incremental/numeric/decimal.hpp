// Exact arithmetic on numbers without a sign: only as much as sets of numbers need.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace holdform::numeric {

/// A divisor: `factor` times ten to the power of `unit`. The factor does not end in zero.
struct Step {
  static constexpr std::int64_t longest = 18;  // So that ten times a remainder fits 64 bits.

  std::uint64_t factor = 1;
  std::int64_t unit = 0;

  friend bool operator==(const Step&, const Step&) = default;
};

/// The least one. Nothing, if its factor is too long.
[[nodiscard]] std::optional<Step> common_multiple(Step a, Step b);

/// 0.DIGITS times ten to the power of its magnitude. Ordinary lengths need no allocation.
class Decimal {
 public:
  /// Zero.
  Decimal() = default;
  /// `text` is a JSON number, whose sign is ignored, or the start of one without an exponent.
  explicit Decimal(std::string_view text);
  explicit Decimal(Step step);

  [[nodiscard]] bool is_zero() const { return size_ == 0; }
  /// From the first to the last that is not zero.
  [[nodiscard]] std::string_view digits() const {
    return {far_.empty() ? near_.data() : far_.data(), std::size_t(size_)};
  }
  [[nodiscard]] std::int64_t significant() const { return size_; }
  [[nodiscard]] std::int64_t magnitude() const { return magnitude_; }
  /// The power of ten that the last digit counts.
  [[nodiscard]] std::int64_t unit() const { return magnitude_ - size_; }
  /// The digits needed after the point.
  [[nodiscard]] std::int64_t places() const { return unit() < 0 ? -unit() : 0; }
  /// Without an exponent, and padded to `least_places`.
  [[nodiscard]] std::string text(std::int64_t least_places) const;
  /// Nothing for zero, or if it is too long.
  [[nodiscard]] std::optional<Step> as_step() const;

  /// Multiplies by ten to the power of `by`.
  void shift(std::int64_t by) { magnitude_ += is_zero() ? 0 : by; }

  [[nodiscard]] bool is_multiple_of(Step step) const;
  /// The least shift that makes a multiple of this number, which is not zero.
  [[nodiscard]] std::optional<std::int64_t> shift_to_multiple(Step step) const;
  /// The least multiple that is greater.
  [[nodiscard]] Decimal next_multiple(Step step) const;

  friend std::strong_ordering operator<=>(const Decimal& left, const Decimal& right) {
    if (left.is_zero() || right.is_zero()) return left.size_ <=> right.size_;
    if (left.magnitude_ != right.magnitude_) return left.magnitude_ <=> right.magnitude_;
    return left.digits() <=> right.digits();
  }
  friend bool operator==(const Decimal& left, const Decimal& right) {
    return std::is_eq(left <=> right);
  }

 private:
  char* make_room(std::size_t count);
  /// The digit at this index of `digits()`, which is zero outside them.
  [[nodiscard]] char digit_at(std::int64_t index) const {
    return index >= 0 && index < size_ ? digits()[std::size_t(index)] : '0';
  }
  /// Of the integer that the first `count` digits spell.
  [[nodiscard]] std::uint64_t remainder(std::int64_t count, std::uint64_t modulus) const;

  std::array<char, 48> near_{};
  std::vector<char> far_;
  std::int64_t size_ = 0;
  std::int64_t magnitude_ = 0;
};

/// The numbers that share some first digits: from `start` to just under `start` + 10^`unit`.
struct Cell {
  Decimal start;
  std::int64_t unit = 0;

  [[nodiscard]] bool holds(const Decimal& number) const;
  void shift(std::int64_t by) {
    start.shift(by);
    unit += by;
  }
};

}  // namespace holdform::numeric
