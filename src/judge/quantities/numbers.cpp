#include "quantities/numbers.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "quantities/number_words.hpp"
#include "quantities/signs.hpp"
#include "text/ascii.hpp"

namespace holdform::quantities {
namespace {

struct Fraction {
  int above = 0;
  int below = 1;
  At end = 0;
};

/// "½", or a fraction of the kind that measures are given in. "12/50" is more likely two counts.
std::optional<Fraction> read_fraction(const Tokens& tokens, At at) {
  constexpr std::u32string_view signs = U"½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞";
  constexpr std::string_view parts = "121323143415253545165618385878";
  if (tokens.mark(at) >= U'¼') {
    const std::size_t sign = signs.find(tokens.mark(at));
    if (sign == std::u32string_view::npos) return {};
    return Fraction{parts[2 * sign] - '0', parts[2 * sign + 1] - '0', at + 1};
  }
  if (tokens.link(at + 1) != '/' || tokens.link(at - 1) == '/' || tokens.link(at + 3) != 0) {
    return {};
  }
  const Fraction fraction{tokens.integer(at), tokens.integer(at + 2), at + 3};
  const bool is_usual = fraction.below <= 10 || fraction.below == 16 || fraction.below == 32 ||
                        fraction.below == 64 || fraction.below == 100;
  if (!is_usual || tokens.digits(at)[0] == '0' || fraction.above < 1) return {};
  return fraction.above < fraction.below ? std::optional(fraction) : std::nullopt;
}

/// The power in "e-3", "× 10^-3" or "×10⁻³", applied.
std::optional<Amount> read_exponent(const Tokens& tokens, const Amount& amount) {
  constexpr std::u32string_view raised = U"⁰¹²³⁴⁵⁶⁷⁸⁹";
  At at = amount.end;
  const std::string_view word = tokens.text(at);
  if (word == "e" || word == "E") {
    if (!tokens.touches(at) || !tokens.touches(++at)) return {};
  } else if ((word == "x" || word == "×" || word == "*") && tokens.digits(at + 1) == "10") {
    at += 2;
    const char32_t mark = tokens.mark(at);
    if (!tokens.touches(at) || mark == 0) return {};
    if (mark == '^') ++at;
    if (mark != '^' && mark < 0x80 && tokens.text(at) != "−") return {};
  } else {
    return {};
  }
  const bool is_negative = tokens.mark(at) == '-' || tokens.mark(at) == U'⁻';
  if (is_negative || tokens.mark(at) == '+') ++at;
  int power = 0;
  const At first = at;
  if (tokens.width(at) > 0 && tokens.width(at) <= 3) power = tokens.integer(at++);
  for (; at < first + 3 && raised.find(tokens.mark(at)) != std::u32string_view::npos; ++at) {
    power = power * 10 + static_cast<int>(raised.find(tokens.mark(at)));
  }
  if (at == first) return {};
  return Amount{amount.value.shifted(is_negative ? -power : power), at};
}

/// A percentage or the like, or cents, as a part of the whole.
std::optional<Amount> read_share(const Tokens& tokens, const Amount& amount) {
  const At at = amount.end;
  const auto share = [&](int power, At end) { return Amount{amount.value.shifted(-power), end}; };
  const char32_t mark = tokens.mark(at);
  if (mark == '%' && tokens.near(at, Gap::wide)) return share(2, at + 1);
  if (!tokens.near(at, Gap::line)) return {};
  if (mark == U'¢' || tokens.has(at, Role::cents)) return share(2, at + 1);
  if (mark == U'‰' || mark == U'‱') return share(mark == U'‰' ? 3 : 4, at + 1);
  if (tokens.has(at, Role::per_power)) return share(tokens.value(at, Role::per_power), at + 1);
  if (tokens.has(at, Role::per) && tokens.has(at + 1, Role::scale)) {
    return share(tokens.value(at + 1, Role::scale), at + 2);
  }
  return {};
}

/// Accounts write a dash for nothing, in a column of its own beside other amounts.
bool is_empty_cell(const Tokens& tokens, At at) {
  if (tokens.mark(at) != '-' || tokens.near(at + 1, Gap::space)) return false;
  if (tokens.mark(at - 1) == '$') return tokens.near(at, Gap::wide);
  if (tokens.near(at, Gap::space)) return false;
  const bool line_goes_on = tokens.near(at + 1, Gap::wide);
  if (line_goes_on && tokens.width(at + 1) > 0) return true;
  return tokens.near(at, Gap::wide) && tokens.width(at - 1) > 0 &&
         !(line_goes_on && tokens.is_word(at + 1));
}

/// Whether a number word that stands alone is an article, a pronoun or a turn of speech:
/// "eine Frage", "that one", "first, ...", "wait a second".
bool counts_nothing(const Tokens& tokens, At at) {
  const bool word_follows = tokens.is_word(at + 1) && tokens.near(at + 1, Gap::line);
  if (!tokens.is_word(at) || (word_follows && names_what_is_counted(tokens, at + 1))) return false;
  if (tokens.has(at, Role::indefinite)) return word_follows;
  const bool follows_word = tokens.near(at, Gap::space);
  if (tokens.value(at, Role::number) == 1) {
    const bool is_one_of_some = tokens.text(at + 1) == "of" && tokens.width(at + 2) == 0 &&
                                tokens.width(at + 3) == 0 && !tokens.has(at + 2, Role::number);
    return is_one_of_some || (follows_word && tokens.has(at - 1, Role::determiner));
  }
  const int rank = tokens.has(at, Role::number) ? -1 : tokens.value(at, Role::ordinal);
  return (rank == 1 || rank == 2) &&
         (tokens.mark(at + 1) == ',' || tokens.text(at + 1) == "of" ||
          (follows_word && (tokens.has(at - 1, Role::article) || tokens.text(at - 1) == "at")));
}

class NumberReader {
 public:
  NumberReader(const Tokens& tokens, const Claimed& claimed, DecimalMark mark,
               const NumberSink& sink)
      : tokens_(tokens), claimed_(claimed), numerals_(tokens, claimed, mark), sink_(sink) {}

  std::vector<Span> run() {
    for (At at = 0; at < tokens_.size();) {
      if (claimed_[std::size_t(at)]) {
        ++at;
      } else if (tokens_.width(at) > 0) {
        at = read_digits(at);
      } else if (tokens_.mark(at) != 0) {
        if (const auto fraction = read_fraction(tokens_, at)) add_fraction(at, 0, *fraction);
        if (is_empty_cell(tokens_, at)) sink_(Decimal(), at, at + 1);
        ++at;
      } else {
        at = read_word(at);
      }
    }
    return std::move(wholes_);
  }

 private:
  At read_digits(At at) {
    // "$000", "(000s)" and "€'000" head a column.
    if (tokens_.digits(at) == "000" && tokens_.touches(at) && tokens_.width(at - 2) == 0 &&
        (tokens_.mark(at - 1) == '\'' || tokens_.mark(at - 1) == '(' ||
         is_currency(tokens_, at - 1))) {
      add_heading(at, 3);
      return at + 1;
    }
    if (const auto fraction = read_fraction(tokens_, at)) add_fraction(at, 0, *fraction);
    found_.clear();
    At end = numerals_.read(at, found_);
    note_wholes(at, end);
    for (const Numeral& numeral : found_) end = std::max(end, add_numeral(numeral));
    return end;
  }

  /// Only the narrowest readings bind, as "1,2" may be a number or a list. A wider reading
  /// comes before the narrower ones, or starts where one does.
  void note_wholes(At first, At end) {
    if (found_.empty() && tokens_.link(first + 1) == '.')
      wholes_.push_back(tokens_.span(first, end));
    for (const Numeral& numeral : found_) {
      if (tokens_.mark(numeral.first + 1) == '-' && numeral.end > numeral.first + 1) continue;
      const Span span = tokens_.span(numeral.first, numeral.end);
      if (wholes_.empty() || wholes_.back().end <= span.begin) {
        wholes_.push_back(span);
      } else if (span.end < wholes_.back().end) {
        wholes_.back() = span;
      }
    }
  }

  /// Returns the token after all that belongs to it.
  At add_numeral(const Numeral& numeral) {
    const At first = numeral.first;
    const Amount count{numeral.value, numeral.end};
    const bool has_cents = numeral.decimals == 2;
    if (const auto raised = read_exponent(tokens_, count)) {
      add(first, *raised, false);
      return raised->end;
    }
    if (const auto whole = count.value.whole(); whole && numeral.decimals == 0) {
      const At next = count.end + (tokens_.link(count.end) == '-' ? 1 : 0);
      const auto fraction = read_fraction(tokens_, next);
      if (fraction && tokens_.near(next, Gap::space) && *whole < 1'000'000) {
        add_fraction(first, *whole, *fraction);
        if (tokens_.mark(next) != 0 || fraction->below <= 4) return fraction->end;
      }
    }
    const bool is_money = is_currency(tokens_, first - 1);
    if (const auto scaled = read_scale(tokens_, count, is_money)) {
      // A letter may be a unit, as in "300K", and a word on the next line another row's.
      const bool may_be_unscaled = !tokens_.near(count.end, Gap::space) ||
                                   (!is_money && tokens_.has(count.end, Role::money_scale));
      if (may_be_unscaled && !scaled->is_sum) add(first, count, true);
      add(first, *scaled, true);
      return scaled->end;
    }
    const At end = add(first, count, has_cents);
    if (end > count.end) return end;
    add_from_range(first, count, is_money);
    for (const int power : heading_powers_) {
      add_signed(first, {count.value.shifted(power), count.end}, has_cents);
    }
    return end;
  }

  /// In "5-10%" and "1 to 2 million", the first number shares what follows the second.
  void add_from_range(At first, const Amount& count, bool is_money) {
    At at = count.end;
    if (tokens_.mark(at) != '-' && tokens_.mark(at) != '~' && !tokens_.has(at, Role::range)) return;
    at += is_currency(tokens_, at + 1) ? 2 : 1;
    if (tokens_.width(at) == 0) return;
    const bool has_decimals = tokens_.link(at + 1) == '.' || tokens_.link(at + 1) == ',';
    const Amount shared{count.value, at + (has_decimals ? 3 : 1)};
    auto other = read_share(tokens_, shared);
    if (!other) other = read_scale(tokens_, shared, is_money);
    if (other && !other->is_sum) add_signed(first, {other->value, count.end}, true);
  }

  /// One that has no end as a decimal is given as a model would round it.
  void add_fraction(At first, std::uint64_t whole, const Fraction& fraction) {
    const auto below = static_cast<std::uint64_t>(fraction.below);
    const std::uint64_t above = whole * below + static_cast<std::uint64_t>(fraction.above);
    const bool ends = above * power_of_ten(6) % below == 0;
    for (int places = ends ? 6 : 2; places <= 6; ++places) {
      const std::uint64_t rounded = (2 * above * power_of_ten(places) + below) / (2 * below);
      const Amount amount{Decimal(rounded).shifted(-places), fraction.end};
      add(first, amount, false);
      if (const auto scaled = read_scale(tokens_, amount, false)) add(first, *scaled, false);
    }
  }

  At read_word(At at) {
    if (!tokens_.has(at, Role::number, Role::ordinal, Role::scale, Role::short_scale,
                     Role::money_scale, Role::dozen, Role::half, Role::roman)) {
      return at + 1;
    }
    if (const At end = read_heading(at); end != at) return end;
    if (const auto amount = read_number_words(tokens_, at)) {
      if (amount->end == at + 1 && counts_nothing(tokens_, at)) return at + 1;
      return add(at, *amount, false);
    }
    // A single letter is a numeral too seldom.
    const std::string_view word = tokens_.text(at);
    if (tokens_.has(at, Role::roman) && word.size() > 1 && !text::is_lower(word[1])) {
      sink_(Decimal(static_cast<std::uint64_t>(tokens_.value(at, Role::roman))), at, at + 1);
    }
    return at + 1;
  }

  /// A scale with no count: "in thousands", "(Mio. €)", "k€", 単位：百万円.
  At read_heading(At at) {
    const At before = at - (is_currency(tokens_, at - 1) ? 2 : 1);
    const bool is_announced = tokens_.has(before, Role::heading) || tokens_.mark(before) == '(' ||
                              (tokens_.is_syllable(at) && tokens_.mark(before) == ':');
    int power = 0;
    At end = at;
    for (; tokens_.has(end, Role::scale) && (end == at || tokens_.touches(end)); ++end) {
      if (tokens_.value(end, Role::scale) <= power || !is_meant_as(tokens_, end, Role::scale))
        break;
      power += tokens_.value(end, Role::scale);
    }
    const bool is_money = before < at - 1 || is_currency(tokens_, at + 1);
    if (end == at && tokens_.has(at, Role::short_scale)) {
      // "TEUR" carries its currency with it.
      if (!is_announced && !is_money && !tokens_.text(at).ends_with("EUR")) return at;
      power = tokens_.value(end++, Role::short_scale);
    } else if (end == at && tokens_.has(at, Role::money_scale)) {
      if (!(tokens_.touches(at) && tokens_.mark(at - 1) == '$') &&
          !(tokens_.touches(at + 1) && tokens_.mark(at + 1) == '$')) {
        return at;
      }
      power = tokens_.text(at) == "T" ? 3 : tokens_.value(at, Role::money_scale);
      ++end;
    } else if (!(is_announced || before < at - 1) || tokens_.has(end, Role::number, Role::scale)) {
      return at;
    }
    if (power < 3) return at;
    add_heading(at, power);
    sink_(Decimal(1).shifted(power), at, end);
    return end;
  }

  /// It holds until the next. One heading may name two scales, for amounts and for shares.
  void add_heading(At at, int power) {
    constexpr std::uint32_t longest_heading = 200;
    if (tokens_[at].begin - last_heading_ > longest_heading) heading_powers_.clear();
    last_heading_ = tokens_[at].begin;
    if (std::ranges::count(heading_powers_, power) == 0) heading_powers_.push_back(power);
  }

  /// Adds it as it stands and as a share, and returns the token after it.
  At add(At first, const Amount& amount, bool looks_like_money) {
    const auto share = read_share(tokens_, amount);
    add_signed(first, amount, looks_like_money || share);
    if (share) add_signed(first, *share, true);
    const bool sign_before =
        tokens_.mark(first - 1) == '%' && tokens_.touches(first) && tokens_.width(first - 2) == 0;
    if (sign_before || tokens_.has(first - 1, Role::percent_before)) {
      add_signed(first - 1, {amount.value.shifted(-2), amount.end}, true);
    }
    return share ? share->end : amount.end;
  }

  void add_signed(At first, const Amount& amount, bool looks_like_money) {
    const Sign sign = read_sign(tokens_, first, amount.end, looks_like_money);
    if (sign.may_be_positive) sink_(amount.value, first, amount.end);
    if (sign.may_be_negative) sink_(amount.value.negated(), sign.first, sign.end);
  }

  const Tokens& tokens_;
  const Claimed& claimed_;
  NumeralReader numerals_;
  const NumberSink& sink_;
  std::vector<Numeral> found_;
  std::vector<Span> wholes_;
  std::vector<int> heading_powers_;
  std::uint32_t last_heading_ = 0;
};

}  // namespace

std::vector<Span> read_numbers(const Tokens& tokens, const Claimed& claimed, DecimalMark mark,
                               const NumberSink& sink) {
  return NumberReader(tokens, claimed, mark, sink).run();
}

}  // namespace holdform::quantities
