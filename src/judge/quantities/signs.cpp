#include "quantities/signs.hpp"

#include "quantities/numerals.hpp"

namespace holdform::quantities {
namespace {

/// The token before the number's currency, or before the number.
At before_currency(const Tokens& tokens, At first) {
  if (!is_currency(tokens, first - 1) || !tokens.near(first, Gap::wide)) return first - 1;
  const bool has_country = tokens.touches(first - 1) && tokens.is_word(first - 2);  // As in "US$".
  return first - (has_country ? 3 : 2);
}

/// The token after the number's currency, scale or percent sign.
At after_unit(const Tokens& tokens, At end) {
  // As in "US$" and "$US".
  if (tokens.touches(end + 1) && ((tokens.is_word(end) && tokens.mark(end + 1) == '$') ||
                                  (tokens.mark(end) == '$' && tokens.is_word(end + 1)))) {
    return end + 2;
  }
  const bool has_unit = is_currency(tokens, end) || tokens.mark(end) == '%' ||
                        tokens.has(end, Role::scale, Role::short_scale, Role::money_scale);
  return has_unit && tokens.near(end, Gap::space) ? end + 1 : end;
}

/// Whether a word shortly before, on the same line, says that the amount is taken off.
bool is_deducted(const Tokens& tokens, At dash) {
  constexpr At reach = 10;
  for (At at = dash; at > dash - reach && tokens.near(at, Gap::wide); --at) {
    if (tokens.has(at - 1, Role::deduction)) return true;
  }
  return false;
}

/// Whether another line nearby opens with a dash.
bool is_in_list(const Tokens& tokens, At dash) {
  constexpr At reach = 30;
  for (At at = dash - reach; at < dash + reach; ++at) {
    if (at != dash && tokens.mark(at) == '-' && !tokens.near(at, Gap::wide)) return true;
  }
  return false;
}

/// Whether the number that ends before `end` has a minus of its own.
bool ends_negative_number(const Tokens& tokens, At end) {
  const At first = end - (tokens.link(end - 2) != 0 ? 3 : 1);
  return tokens.width(first) > 0 && tokens.mark(first - 1) == '-' && tokens.touches(first);
}

Sign read_dash(const Tokens& tokens, At dash, At end, bool is_money) {
  const Sign none{true, false, dash, end};
  const At left = dash - 1;
  const bool after_number = tokens.width(left) > 0 || tokens.mark(left) == '%';
  const bool after_word = tokens.is_word(left) && !is_currency(tokens, left);
  const bool is_hyphen =
      tokens.touches(dash) && (after_number || after_word || tokens.mark(left) == ')');
  if (is_hyphen || !tokens.near(dash + 1, Gap::space)) return none;
  // In "-1.2--0.5" the second dash may be a sign. In "pages 3--5" it is half of a long dash.
  if (tokens.touches(dash) && tokens.mark(left) == '-') {
    const bool joins =
        tokens.touches(left) && (tokens.mark(left - 1) == 0 || tokens.mark(left - 1) == '%');
    return {true, !joins || ends_negative_number(tokens, left), dash, end};
  }
  const bool may_be_range = after_number && tokens.near(dash, Gap::space);
  const bool opens_line = !tokens.near(dash, Gap::wide);
  const bool is_deduction = is_money && is_deducted(tokens, dash);
  if (!tokens.touches(dash + 1)) {
    // As in "Coffee - 4.50", and in a list's "- 5 apples".
    const bool only_divides =
        (after_word && tokens.near(dash, Gap::space)) || (opens_line && !is_money);
    return {true, !may_be_range && (is_deduction || !only_divides), dash, end};
  }
  const bool may_be_bullet = opens_line && !is_money && tokens.is_word(end) &&
                             tokens.near(end, Gap::space) && tokens.text(end).size() > 3 &&
                             is_in_list(tokens, dash);
  const bool may_join =
      tokens.touches(dash) && (tokens.is_syllable(left) || tokens.mark(left) == '/');
  return {is_deduction || may_be_range || may_be_bullet || may_join, true, dash, end};
}

}  // namespace

Sign read_sign(const Tokens& tokens, At first, At end, bool looks_like_money) {
  const At before = before_currency(tokens, first);
  const At after = after_unit(tokens, end);
  const char32_t mark = tokens.mark(before);
  if (mark == '-') {
    const bool is_money = looks_like_money || before < first - 1 ||
                          is_currency(tokens, before - 1) || is_currency(tokens, end);
    const Sign sign = read_dash(tokens, before, end, is_money);
    if (sign.may_be_negative) return sign;
  }
  if (mark == U'▲' || tokens.has(before, Role::minus)) return {true, true, before, end};
  if (mark == '(') {
    if (tokens.mark(after) == ')') return {true, true, before, after + 1};
    // Text from right to left comes out of a PDF with both brackets in front.
    if (tokens.mark(before - 1) == ')' && tokens.touches(before))
      return {true, true, before - 1, end};
  }
  const bool minus_follows = tokens.mark(after) == '-' && tokens.touches(after) &&
                             !tokens.touches(after + 1) &&
                             (looks_like_money || !tokens.near(after + 1, Gap::space));
  if (minus_follows) return {true, true, first, after + 1};
  for (const At at : {end, after}) {
    if (tokens.has(at, Role::credit) && tokens.near(at, Gap::wide))
      return {true, true, first, at + 1};
  }
  return {};
}

}  // namespace holdform::quantities
