#include "statistics/money.hpp"

#include <algorithm>

#include "text/wording.hpp"

namespace holdform::statistics {

namespace {

/// The twelve digits after the point.
std::string decimals_of(const Amount& amount) {
  return std::to_string(Amount::parts_in_one + amount.parts).substr(1);
}

}  // namespace

Amount& Amount::operator+=(const Amount& other) {
  parts += other.parts;
  whole += other.whole + parts / parts_in_one;
  parts %= parts_in_one;
  return *this;
}

double Amount::to_double() const {
  return double(whole) + double(parts) / double(parts_in_one);
}

Spend& Spend::operator+=(const Spend& other) {
  with_tokens += other.with_tokens;
  with_cost += other.with_cost;
  input_tokens += other.input_tokens;
  output_tokens += other.output_tokens;
  cost += other.cost;
  return *this;
}

const Spend* Money::saved_by(std::string_view kind) const {
  const auto found = std::ranges::find(saved_by_advice, kind, &NamedSpend::name);
  return found == saved_by_advice.end() ? nullptr : &found->spend;
}

std::string exact_text(const Amount& amount) {
  const std::string decimals = decimals_of(amount);
  return std::to_string(amount.whole) + "." +
         decimals.substr(0, std::max<std::size_t>(decimals.find_last_not_of('0') + 1, 1));
}

std::string amount_text(const Amount& amount) {
  const std::string decimals = decimals_of(amount);
  const std::size_t shown = amount.whole > 0 || amount.parts == 0
                                ? 2
                                : std::min(decimals.find_first_not_of('0') + 3, decimals.size());
  std::uint64_t last_digit = Amount::parts_in_one;
  for (std::size_t digit = 0; digit < shown; ++digit) last_digit /= 10;
  Amount rounded = amount;
  rounded += {0, last_digit / 2};
  return text::grouped(rounded.whole) + "." + decimals_of(rounded).substr(0, shown);
}

std::string spend_text(const Spend& spend) {
  std::string tokens = text::counted(spend.tokens(), "token");
  if (spend.with_cost == 0) return tokens;
  return (spend.with_tokens > 0 ? tokens + " costing " : "a cost of ") + amount_text(spend.cost);
}

std::string left_out_text(const Money& money) {
  std::string list;
  const auto add = [&](std::uint64_t with, std::uint64_t without, const char* figure) {
    if (with > 0 && without > 0) {
      text::append_listed(list, text::counted(without, "attempt") + " from the " + figure);
    }
  };
  add(money.spent.with_tokens, money.without_tokens, "tokens");
  add(money.spent.with_cost, money.without_cost, "cost");
  return list.empty() ? "" : "Left out for lack of figures: " + list + ".";
}

}  // namespace holdform::statistics
