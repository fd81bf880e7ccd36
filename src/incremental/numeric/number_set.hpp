// A set of numbers, which can tell whether the start of a JSON number may still end inside it.
//
// The digits so far stand for an interval, called a Cell: the numbers that begin 2.5 are those from
// 2.5 to just under 2.6. While more digits can come before the point, or an exponent can follow,
// the cell may also be shifted by powers of ten. A start is admitted if some such cell holds a
// member. For the integers from 100 to 250:
//
//   2    is admitted, since its cell from 2 to 3, shifted twice, holds 200.
//   26   is refused, since 26 to 27 is too low and 260 to 270 is too high.
//
// sizes.hpp holds the members of one sign, spelling.hpp turns text into cells, and decimal.hpp does
// the arithmetic, which never rounds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace holdform::numeric {

enum class Spelling : std::uint8_t {
  /// All that the parser reads: under `maximum: 10`, 999 may still become 999e-2.
  any,
  /// For generation. The digits before an exponent must, as a plain decimal, be able to end inside
  /// the set, so that a model is never led to a number that only an exponent can save. A number
  /// with an exponent fits a double, and among whole numbers a double holds it exactly. Past
  /// `max_digits`, only the shortest ending may follow.
  plain,
};

/// Before the exponent. A set gets more if its listed numbers are longer, or if all its numbers
/// begin with zeros.
inline constexpr std::size_t max_digits = 40;

/// Every number at first. Arguments are JSON numbers, and all arithmetic is exact. Copies are
/// cheap, and const methods are thread-safe.
class NumberSet {
 public:
  void at_least(std::string_view number, bool exclusive);
  void at_most(std::string_view number, bool exclusive);
  /// Integers are the multiples of "1".
  void multiple_of(std::string_view divisor);
  void no_multiple_of(std::string_view divisor);
  void one_of(std::span<const std::string_view> numbers);
  void none_of(std::span<const std::string_view> numbers);
  void intersect(const NumberSet& other);

  [[nodiscard]] bool is_empty() const;
  /// False if a limit is too long or extreme to work with. The set is then wider than was asked.
  [[nodiscard]] bool is_exact() const;

  /// For a whole JSON number.
  [[nodiscard]] bool contains(std::string_view number) const;
  /// Whether `start`, which is not empty, begins or is a number of the set. The caller has checked
  /// its syntax, and that `start` without its last byte was admitted.
  [[nodiscard]] bool admits(std::string_view start, Spelling spelling) const;
  /// A count N for which any N or fewer further digits are sure to be admitted. It may be too low,
  /// and is 0 where some digits would be bad syntax: after nothing, `-` and a lone zero.
  [[nodiscard]] std::size_t free_digits(std::string_view start, Spelling spelling) const;

  /// A short whole number of the set, in plain spelling, that begins with `start` (which may be
  /// empty) and that `wanted` takes. Each value is offered once. After `tries` refusals it gives
  /// nothing. It has an exponent only if `start` has.
  [[nodiscard]] std::optional<std::string> ending(
      std::string_view start, const std::function<bool(std::string_view)>& wanted,
      std::size_t tries) const;
  /// The first ending of a start that is admitted in plain spelling adds at most so many bytes.
  [[nodiscard]] std::size_t longest_ending() const;

 private:
  struct Limits;

  [[nodiscard]] const Limits& limits() const;
  /// A copy of its own, since the old limits may be shared.
  Limits& edit();

  std::shared_ptr<const Limits> limits_;  // Null for every number.
};

/// One text for all the spellings of a JSON number.
[[nodiscard]] std::string canonical(std::string_view number);

}  // namespace holdform::numeric
