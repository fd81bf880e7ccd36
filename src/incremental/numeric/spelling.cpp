#include "numeric/spelling.hpp"

#include <algorithm>
#include <optional>

#include "holdform/json.hpp"

namespace holdform::numeric {
namespace {

constexpr std::int64_t plain_exponent_digits = 3;
constexpr Shifts double_magnitudes{-323, 309};

/// The parts of an unfinished number.
struct Start {
  explicit Start(std::string_view text) : mantissa(text) {
    for (std::size_t at = 0; at < text.size() && !exponent; ++at) {
      if (text[at] == '.') point = at;
      if (text[at] == 'e' || text[at] == 'E') {
        mantissa = text.substr(0, at);
        exponent = text.substr(at + 1);
      }
    }
  }

  [[nodiscard]] std::int64_t digits() const { return std::ssize(mantissa) - (point ? 1 : 0); }
  [[nodiscard]] std::int64_t places() const { return point ? digits() - std::int64_t(*point) : 0; }
  /// Whether another digit would make it ten times as large.
  [[nodiscard]] bool grows() const { return !point && !mantissa.empty() && mantissa[0] != '0'; }
  [[nodiscard]] Cell cell() const {
    return {Decimal(mantissa), mantissa.empty() ? endless : -places()};
  }
  /// A point counts as the digit that must follow it.
  [[nodiscard]] bool is_past(std::int64_t cap) const {
    return digits() + (mantissa.ends_with('.') ? 1 : 0) > cap;
  }
  [[nodiscard]] std::string_view up_to(std::int64_t cap) const {
    return mantissa.substr(0, std::size_t(cap) + (point && *point < std::size_t(cap) ? 1 : 0));
  }

  std::string_view mantissa;
  std::optional<std::size_t> point;
  std::optional<std::string_view> exponent;  // After the letter.
};

bool fits_double(const Decimal& size) {
  static const Decimal smallest("2.5e-324");  // Less would round to zero.
  static const Decimal largest("1.7976931348623158e308");
  return size.is_zero() || (size >= smallest && size <= largest);
}

/// Most readers turn a number with a point or an exponent into a double, so a whole number that
/// this would change must be written in digits alone.
bool is_past_exact(const Sizes& side, const Decimal& size) {
  static const Decimal first_gap("9007199254740992");
  return side.is_whole() && size > first_gap;
}

/// Round numbers are exact a little further, as far as 64-bit integers go.
bool needs_bare_digits(const Sizes& side, const Decimal& size) {
  static const Decimal past_integers("9223372036854775808");
  constexpr std::int64_t round_unit = 10;  // Its ten factors of two bridge the gaps below 2^63.
  return is_past_exact(side, size) && (size >= past_integers || size.unit() < round_unit);
}

/// The ways to finish an exponent, short ones first.
class Exponents {
 public:
  Exponents(const Sizes& side, const Start& start, Spelling spelling)
      : side_(side), mantissa_(start.mantissa), plain_(spelling == Spelling::plain) {
    std::string_view digits = *start.exponent;
    may_turn_negative_ = digits.empty();
    negative_ = digits.starts_with('-');
    if (negative_ || digits.starts_with('+')) digits.remove_prefix(1);
    fewest_ = digits.empty() ? 1 : 0;
    if (!plain_) digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    most_ = (plain_ ? plain_exponent_digits : std::int64_t{json::max_exponent_digits}) -
            std::ssize(digits);
    if (most_ < 0) return;
    for (const char digit : digits) written_ = written_ * 10 + (digit - '0');
    // Zero has the same value under every exponent, so the shortest will do.
    shifts_ = mantissa_.is_zero() ? Shifts{-endless, endless} : side.shifts(mantissa_);
    if (mantissa_.is_zero()) most_ = std::min(most_, fewest_);
    if (plain_ && !mantissa_.is_zero()) {
      shifts_.first = std::max(shifts_.first, double_magnitudes.first - mantissa_.magnitude());
      shifts_.last = std::min(shifts_.last, double_magnitudes.last - mantissa_.magnitude());
    }
  }

  /// Offers what to append.
  bool each(const Offer& offer) const {
    std::int64_t scale = fewest_ == 0 ? 1 : 10;
    for (std::int64_t added = fewest_; added <= most_; ++added, scale *= 10) {
      Shifts sizes{written_ * scale, (written_ + 1) * scale - 1};
      // After zeros alone, the smaller exponents have had their turn with fewer digits.
      if (written_ == 0 && added > fewest_) sizes.first = scale / 10;
      if (mantissa_.is_zero()) return each_of({sizes.first, sizes.first}, negative_, scale, offer);
      if (each_of(sizes, negative_, scale, offer)) return true;
      sizes.first = std::max<std::int64_t>(sizes.first, 1);
      if (may_turn_negative_ && each_of(sizes, true, scale, offer)) return true;
    }
    return false;
  }

 private:
  bool each_of(Shifts sizes, bool negative, std::int64_t scale, const Offer& offer) const {
    const std::int64_t first = std::max(sizes.first, negative ? -shifts_.last : shifts_.first);
    const std::int64_t last = std::min(sizes.last, negative ? -shifts_.first : shifts_.last);
    for (std::int64_t exponent = first; exponent <= last; ++exponent) {
      Decimal size = mantissa_;
      size.shift(negative ? -exponent : exponent);
      if (!side_.contains(size)) continue;
      if (plain_ && (!fits_double(size) || needs_bare_digits(side_, size))) continue;
      const std::string digits = std::to_string(scale + exponent % scale).substr(1);
      if (offer(negative == negative_ ? digits : '-' + digits)) return true;
    }
    return false;
  }

  const Sizes& side_;
  Decimal mantissa_;
  bool plain_;
  bool negative_ = false;
  bool may_turn_negative_ = false;
  std::int64_t written_ = 0;
  std::int64_t fewest_ = 0;  // Digits still to come.
  std::int64_t most_ = 0;
  Shifts shifts_;
};

bool is_lossy(const Sizes& side, const Start& start) {
  return (start.point || start.exponent) && is_past_exact(side, Decimal(start.mantissa));
}

bool can_end_as_decimal(const Sizes& side, const Start& start) {
  if (is_lossy(side, start)) return false;
  return start.grows() ? side.meets_shifted(start.cell(), 0) : side.meets(start.cell());
}

bool can_end_with_exponent(const Sizes& side, const Start& start) {
  const Cell cell = start.cell();
  return cell.start.is_zero() ? !side.is_empty() : side.meets_shifted(cell, -endless);
}

bool is_anything(const std::string& /*ending*/) {
  return true;
}

}  // namespace

bool side_admits(const Sizes& side, std::string_view text, Spelling spelling) {
  const Start start(text);
  if (spelling == Spelling::any) {
    return start.exponent ? Exponents(side, start, spelling).each(is_anything)
                          : can_end_with_exponent(side, start);
  }
  if (start.exponent || start.is_past(side.digit_cap()))
    return each_ending(side, text, is_anything);
  return can_end_as_decimal(side, start);
}

std::size_t side_free_digits(const Sizes& side, std::string_view text, Spelling spelling) {
  const Start start(text);
  if (start.exponent || (!start.point && !start.grows())) return 0;
  if (spelling == Spelling::any && side.is_unbounded()) return max_digits;
  const std::int64_t count =
      std::min(side.free_digits(start.cell(), start.grows()), side.digit_cap() - start.digits());
  return std::size_t(std::max<std::int64_t>(count, 0));
}

std::size_t side_longest_ending(const Sizes& side) {
  if (side.is_empty()) return 0;
  const std::int64_t places = side.places_to_add();
  const std::int64_t decimal = side.whole_digits_to_add() + (places > 0 ? places + 1 : 0);
  const std::int64_t sign = 1;
  return std::size_t(sign + std::max(decimal, plain_exponent_digits));
}

bool each_ending(const Sizes& side, std::string_view text, const Offer& offer) {
  const Start start(text);
  if (start.is_past(side.digit_cap())) {
    // The order of endings does not depend on the start, so the first ending of a shorter start is
    // still the first at the cap.
    std::string only;
    each_ending(side, start.up_to(side.digit_cap()), [&](const std::string& ending) {
      only = ending;
      return true;
    });
    return only.starts_with(text) && offer(only);
  }
  if (start.exponent) {
    return can_end_as_decimal(side, start) &&
           Exponents(side, start, Spelling::plain).each([&](const std::string& rest) {
             return offer(std::string(text) + rest);
           });
  }
  if (is_lossy(side, start)) return false;
  const std::int64_t places = std::max<std::int64_t>(start.places(), start.point ? 1 : 0);
  return side.each_member(start.cell(), start.grows(),
                          [&](const Decimal& member) { return offer(member.text(places)); });
}

}  // namespace holdform::numeric
