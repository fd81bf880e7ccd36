#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "quantities/readings.hpp"

namespace holdform::quantities {

/// An exact number of up to 36 significant digits.
class Decimal {
 public:
  /// Zero.
  Decimal() = default;
  explicit Decimal(std::uint64_t whole);
  /// `digits` must be a JSON number.
  [[nodiscard]] static Decimal of_json(std::string_view digits);

  /// Writes more digits at its end, so that 1.2 and "34" give 123.4.
  void append(std::string_view digits);

  /// Times ten to this power.
  [[nodiscard]] Decimal shifted(std::int64_t power) const;
  [[nodiscard]] Decimal negated() const;
  /// Its size, if that is whole and has at most 18 digits.
  [[nodiscard]] std::optional<std::uint64_t> whole() const;
  /// Nothing if it was given more digits than it can hold.
  [[nodiscard]] std::optional<Reading> reading() const;

 private:
  static constexpr int part_digits = 18;

  std::array<std::uint64_t, 2> parts_{};  // Its digits, but for zeros at either end.
  std::int64_t count_ = 0;                // How many those are.
  std::int64_t zeros_ = 0;                // The zeros after them.
  std::int64_t power_ = 0;
  bool negative_ = false;
};

[[nodiscard]] constexpr std::uint64_t power_of_ten(int power) {
  std::uint64_t result = 1;
  while (power-- > 0) result *= 10;
  return result;
}

}  // namespace holdform::quantities
