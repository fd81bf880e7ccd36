#include "numeric/number_set.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "numeric/sizes.hpp"
#include "numeric/spelling.hpp"
#include "text/ascii.hpp"

namespace holdform::numeric {
namespace {

// For the digits and the magnitude of a limit. It takes in every double, even written in full as an
// integer, and keeps sums under a thousand digits.
constexpr std::int64_t workable_length = 400;
// A longer number is left to `contains`, since reading it again for each byte is quadratic.
constexpr std::size_t longest_judged = 128;

bool is_workable(const Decimal& size) {
  return size.significant() <= workable_length && std::abs(size.magnitude()) <= workable_length;
}

std::optional<Step> read_step(std::string_view divisor) {
  const Decimal size(divisor);
  return is_workable(size) ? size.as_step() : std::nullopt;
}

std::string_view without_sign(std::string_view number) {
  return number.substr(number.starts_with('-') ? 1 : 0);
}

/// The workable ones among some numbers.
struct BySign {
  explicit BySign(std::span<const std::string_view> numbers) {
    for (const std::string_view number : numbers) {
      const Decimal size(number);
      if (!is_workable(size)) {
        complete = false;
        continue;
      }
      if (size.is_zero() || !number.starts_with('-')) positive.push_back(size);
      if (size.is_zero() || number.starts_with('-')) negative.push_back(size);
    }
  }

  std::vector<Decimal> positive;
  std::vector<Decimal> negative;
  bool complete = true;
};

/// Keeps the numbers beyond `bound` in the direction of the side `ahead`.
bool keep_beyond(const Bound& bound, bool bound_is_ahead, Sizes& ahead, Sizes& behind) {
  if (!is_workable(bound.at)) return false;
  if (bound_is_ahead || bound.at.is_zero()) ahead.at_least(bound);
  if (bound_is_ahead && !bound.at.is_zero()) {
    behind.clear();
  } else {
    behind.at_most(bound);
  }
  return true;
}

}  // namespace

struct NumberSet::Limits {
  [[nodiscard]] const Sizes& side_of(std::string_view number) const {
    return number.starts_with('-') ? negative : positive;
  }

  Sizes positive;
  Sizes negative;
  bool exact = true;
};

const NumberSet::Limits& NumberSet::limits() const {
  static const Limits none;
  return limits_ ? *limits_ : none;
}

NumberSet::Limits& NumberSet::edit() {
  const auto copy = std::make_shared<Limits>(limits());
  limits_ = copy;
  return *copy;
}

void NumberSet::at_least(std::string_view number, bool exclusive) {
  Limits& own = edit();
  own.exact &= keep_beyond({Decimal(number), exclusive}, !number.starts_with('-'), own.positive,
                           own.negative);
}

void NumberSet::at_most(std::string_view number, bool exclusive) {
  Limits& own = edit();
  own.exact &= keep_beyond({Decimal(number), exclusive}, number.starts_with('-'), own.negative,
                           own.positive);
}

void NumberSet::multiple_of(std::string_view divisor) {
  Limits& own = edit();
  const std::optional<Step> step = read_step(divisor);
  for (Sizes* side : {&own.positive, &own.negative}) own.exact &= step && side->multiple_of(*step);
}

void NumberSet::no_multiple_of(std::string_view divisor) {
  Limits& own = edit();
  const std::optional<Step> step = read_step(divisor);
  for (Sizes* side : {&own.positive, &own.negative})
    own.exact &= step && side->no_multiple_of(*step);
}

void NumberSet::one_of(std::span<const std::string_view> numbers) {
  Limits& own = edit();
  BySign sizes(numbers);
  own.exact &= sizes.complete;
  if (!sizes.complete) return;
  own.positive.one_of(std::move(sizes.positive));
  own.negative.one_of(std::move(sizes.negative));
}

void NumberSet::none_of(std::span<const std::string_view> numbers) {
  Limits& own = edit();
  const BySign sizes(numbers);
  own.exact &= sizes.complete;
  own.positive.none_of(sizes.positive);
  own.negative.none_of(sizes.negative);
}

void NumberSet::intersect(const NumberSet& other) {
  if (!other.limits_ || other.limits_ == limits_) return;
  if (!limits_) {
    limits_ = other.limits_;
    return;
  }
  Limits& own = edit();
  own.exact &= other.limits_->exact;
  own.exact &= own.positive.intersect(other.limits_->positive);
  own.exact &= own.negative.intersect(other.limits_->negative);
}

bool NumberSet::is_empty() const {
  return limits_ && limits_->positive.is_empty() && limits_->negative.is_empty();
}

bool NumberSet::is_exact() const {
  return !limits_ || limits_->exact;
}

bool NumberSet::contains(std::string_view number) const {
  return !limits_ || limits_->side_of(number).contains(Decimal(number));
}

bool NumberSet::admits(std::string_view start, Spelling spelling) const {
  if (spelling == Spelling::any && start.size() > longest_judged) return true;
  const std::string_view text = without_sign(start);
  // Digits before the point can grow to any size, and without limits a fraction is as good.
  if (text.size() < max_digits &&
      (!limits_ || (limits_->side_of(start).is_unbounded() && !text.starts_with('0')))) {
    std::size_t at = 0;
    while (at < text.size() && (text::is_digit(text[at]) || (!limits_ && text[at] == '.'))) ++at;
    if (at == text.size()) return true;
  }
  return side_admits(limits().side_of(start), text, spelling);
}

std::size_t NumberSet::free_digits(std::string_view start, Spelling spelling) const {
  if (start.size() > longest_judged) return 0;
  return side_free_digits(limits().side_of(start), without_sign(start), spelling);
}

std::optional<std::string> NumberSet::ending(std::string_view start,
                                             const std::function<bool(std::string_view)>& wanted,
                                             std::size_t tries) const {
  std::optional<std::string> found;
  std::size_t refusals = 0;
  const auto search = [&](std::string_view sign) {
    const Sizes& side = limits().side_of(sign);
    return each_ending(side, without_sign(start), [&](const std::string& text) {
      if (start.empty() && !sign.empty() && text == "0") return false;  // Offered already.
      std::string number = std::string(sign) + text;
      const bool allowed = text.size() <= max_digits || side_admits(side, text, Spelling::plain);
      if (allowed && wanted(number)) found = std::move(number);
      return found || ++refusals >= tries;
    });
  };
  if (!search(start.starts_with('-') ? "-" : "") && start.empty()) search("-");
  return found;
}

std::size_t NumberSet::longest_ending() const {
  if (!limits_) return 1;
  return std::max(side_longest_ending(limits_->positive), side_longest_ending(limits_->negative));
}

std::string canonical(std::string_view number) {
  const Decimal size(number);
  if (size.is_zero()) return "0";
  std::string text = number.starts_with('-') ? "-" : "";
  text += size.digits();
  if (size.unit() != 0) text += 'e' + std::to_string(size.unit());
  return text;
}

}  // namespace holdform::numeric
