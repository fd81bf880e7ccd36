#include "numeric/decimal.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <numeric>

#include "text/ascii.hpp"

namespace holdform::numeric {
namespace {

constexpr std::uint64_t largest_factor = 999'999'999'999'999'999;
// A factor holds fewer twos and fives than this, so further tens change no divisibility.
constexpr std::int64_t useful_tens = 64;

}  // namespace

std::optional<Step> common_multiple(Step a, Step b) {
  if (a.unit < b.unit) std::swap(a, b);
  for (std::int64_t tens = std::min(a.unit - b.unit, useful_tens); tens > 0; --tens) {
    if (b.factor % 2 == 0) b.factor /= 2;
    if (b.factor % 5 == 0) b.factor /= 5;
  }
  const std::uint64_t lacking = b.factor / std::gcd(a.factor, b.factor);
  if (lacking > largest_factor / a.factor) return std::nullopt;
  for (a.factor *= lacking; a.factor % 10 == 0; a.factor /= 10) ++a.unit;
  return a;
}

Decimal::Decimal(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  char* const out = make_room(text.size());
  std::int64_t count = 0;
  std::int64_t size = 0;
  std::int64_t magnitude = 0;
  bool after_point = false;
  std::size_t at = 0;
  for (; at < text.size() && (text::is_digit(text[at]) || text[at] == '.'); ++at) {
    const char digit = text[at];
    if (digit == '.') {
      after_point = true;
    } else if (count == 0 && digit == '0') {
      magnitude -= after_point ? 1 : 0;
    } else {
      out[count++] = digit;
      magnitude += after_point ? 0 : 1;
      if (digit != '0') size = count;
    }
  }
  if (size == 0) return;
  std::int64_t exponent = 0;
  if (++at < text.size()) {
    if (text[at] == '+') ++at;
    std::from_chars(text.data() + at, text.data() + text.size(), exponent);
  }
  size_ = size;
  magnitude_ = magnitude + exponent;
}

Decimal::Decimal(Step step)
    : size_(std::to_chars(near_.data(), near_.data() + near_.size(), step.factor).ptr -
            near_.data()),
      magnitude_(size_ + step.unit) {}

char* Decimal::make_room(std::size_t count) {
  if (count <= near_.size()) return near_.data();
  far_.resize(count);
  return far_.data();
}

std::string Decimal::text(std::int64_t least_places) const {
  std::string out = magnitude_ > 0 ? "" : "0";
  const std::int64_t end = magnitude_ + std::max(places(), least_places);
  for (std::int64_t index = std::min<std::int64_t>(magnitude_, 0); index < end; ++index) {
    if (index == magnitude_) out += '.';
    out += digit_at(index);
  }
  return out;
}

std::optional<Step> Decimal::as_step() const {
  if (is_zero() || size_ > Step::longest) return std::nullopt;
  return Step{remainder(size_, largest_factor + 1), unit()};
}

std::uint64_t Decimal::remainder(std::int64_t count, std::uint64_t modulus) const {
  if (modulus == 1) return 0;
  std::uint64_t rest = 0;
  for (std::int64_t index = 0; index < count; ++index) {
    if (rest > largest_factor) rest %= modulus;
    rest = rest * 10 + std::uint64_t(digit_at(index) - '0');
  }
  return rest % modulus;
}

bool Decimal::is_multiple_of(Step step) const {
  if (is_zero()) return true;
  const std::int64_t tens = unit() - step.unit;
  return tens >= 0 && remainder(size_ + std::min(tens, useful_tens), step.factor) == 0;
}

std::optional<std::int64_t> Decimal::shift_to_multiple(Step step) const {
  std::uint64_t rest = remainder(size_, step.factor);
  for (std::int64_t tens = 0; tens < useful_tens; ++tens, rest = rest * 10 % step.factor) {
    if (rest == 0) return step.unit - unit() + tens;
  }
  return std::nullopt;
}

Decimal Decimal::next_multiple(Step step) const {
  const std::int64_t whole = magnitude_ - step.unit;  // The digits that count whole units.
  if (is_zero() || whole <= 0) return Decimal(step);
  std::uint64_t carry = step.factor - remainder(whole, step.factor);
  const std::int64_t room = std::max(whole, Step::longest) + 1;
  Decimal sum;
  char* const out = sum.make_room(std::size_t(room));
  std::int64_t first = room;
  for (std::int64_t index = whole - 1; index >= 0 || carry != 0; --index, carry /= 10) {
    carry += std::uint64_t(digit_at(index) - '0');
    out[--first] = char('0' + carry % 10);
  }
  sum.size_ = room - first;
  sum.magnitude_ = sum.size_ + step.unit;
  std::memmove(out, out + first, std::size_t(sum.size_));
  while (out[sum.size_ - 1] == '0') --sum.size_;
  return sum;
}

bool Cell::holds(const Decimal& number) const {
  if (start.is_zero()) return number.is_zero() || number.magnitude() <= unit;
  if (number.magnitude() != start.magnitude()) return false;
  const std::string_view shared = number.digits().substr(0, std::size_t(start.magnitude() - unit));
  return shared.starts_with(start.digits()) &&
         shared.find_first_not_of('0', start.digits().size()) == std::string_view::npos;
}

}  // namespace holdform::numeric
