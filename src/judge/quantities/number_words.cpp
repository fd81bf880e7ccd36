// The known languages all build a number in one way: a count, a scale that multiplies it and all
// smaller scales before it, and so on downwards. They differ only in how tens and units meet.
#include "quantities/number_words.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace holdform::quantities {
namespace {

constexpr Languages french = languages_of({"fr"});
constexpr Languages korean = languages_of({"ko"});
constexpr Languages han = languages_of({"han"});

class Sum {
 public:
  /// False if a count of this size cannot come next.
  bool add_count(std::uint64_t count, bool after_joiner, Languages languages) {
    if (!has_count_) {
      if (size_ > 0 && (count == 0 || count >= terms_[size_ - 1].scale)) return false;
    } else if (count_ % 100 == 4 && count == 20 && (languages & french) != 0) {
      count = 76;
    } else if (!fits(count, after_joiner, languages)) {
      return false;
    }
    has_count_ = true;
    count_ += count;
    return true;
  }

  bool add_scale(int power) {
    const std::uint64_t scale = power_of_ten(power);
    std::uint64_t times = count_;
    std::size_t size = size_;
    for (; size > 0 && terms_[size - 1].scale < scale; --size) times += terms_[size - 1].value;
    if (times == 0 && !has_count_) times = 1;
    const std::uint64_t limit = size > 0 ? terms_[size - 1].scale : power_of_ten(18);
    if (size == terms_.size() || times > (limit - 1) / scale) return false;
    terms_[size] = {times * scale, scale};
    size_ = size + 1;
    count_ = 0;
    has_count_ = false;
    return true;
  }

  [[nodiscard]] std::uint64_t total() const {
    std::uint64_t total = count_;
    for (std::size_t at = 0; at < size_; ++at) total += terms_[at].value;
    return total;
  }

 private:
  struct Term {
    std::uint64_t value = 0;
    std::uint64_t scale = 0;
  };

  [[nodiscard]] bool fits(std::uint64_t count, bool after_joiner, Languages languages) const {
    constexpr Languages joins_tens_first = languages_of({"fr", "es", "pt", "ro"});
    constexpr Languages joins_units_first = languages_of({"de", "nl", "da", "nb"});
    constexpr Languages puts_units_first = languages_of({"ar", "he", "id"});
    constexpr Languages adds_to_ten = languages_of({"fr", "tr", "el"});
    const std::uint64_t last = count_ % 100;
    if (count == 0 || count_ == 0) return false;
    if (last == 0) return count < (count_ % 1000 == 0 ? 1000 : 100);
    if (last < 10) {
      return count % 10 == 0 && count < 100 &&
             (languages &
              (after_joiner ? joins_units_first | puts_units_first : puts_units_first)) != 0;
    }
    if (last % 10 != 0 || (after_joiner && (languages & joins_tens_first) == 0)) return false;
    if (last == 10) return count < 10 && (languages & adds_to_ten) != 0;
    return count < ((last == 60 || last == 80) && (languages & french) != 0 ? 20 : 10);
  }

  std::array<Term, 8> terms_{};
  std::size_t size_ = 0;
  std::uint64_t count_ = 0;
  bool has_count_ = false;
};

bool continues_phrase(const Tokens& tokens, At at) {
  return tokens.near(at, Gap::space) || tokens[at].gap == Gap::line;
}

/// The longest run of words from one token on that makes a number in one language.
class Phrase {
 public:
  Phrase(const Tokens& tokens, At first) : tokens_(tokens), first_(first), whole_{.end = first} {}

  /// For a phrase whose first count, in digits, stands before it.
  void start_with(std::uint64_t count) {
    sum_.add_count(count, false, 0);
    counts_ = 1;
    after_digits_ = true;
  }

  void read() {
    for (At at = first_; !is_ordinal_;) {
      if (at > first_ && tokens_.mark(at) == '-' && tokens_.touches(at)) ++at;
      if (!after_digits_ && tokens_.mark(at) == ',' && tokens_.value(at - 1, Role::scale) >= 3)
        ++at;
      // Only words go on over a line's end: a count there is more likely the next row's.
      if (at > first_ && !tokens_.near(at, Gap::space) &&
          (after_digits_ || tokens_.is_syllable(at) || !continues_phrase(tokens_, at))) {
        break;
      }
      const bool joined = at > first_ && tokens_.sense(at, Role::joiner, languages_) != nullptr;
      const At end = take(joined ? at + 1 : at, joined);
      if (end == 0) break;
      at = end;
    }
    // A Korean digit at the end is as often an ending of the word.
    if (languages_ == korean && tokens_.has(whole_.end - 1, Role::number) &&
        !names_what_is_counted(tokens_, whole_.end)) {
      whole_ = to_last_scale_;
    }
  }

  [[nodiscard]] std::optional<Amount> amount() const {
    return whole_.end > first_ ? std::optional(whole_) : std::nullopt;
  }
  [[nodiscard]] Languages languages() const { return languages_; }
  [[nodiscard]] bool is_ordinal() const { return is_ordinal_; }
  [[nodiscard]] bool has_scale() const { return to_last_scale_.end > first_; }

 private:
  /// The token after what was taken, or 0.
  At take(At at, bool joined) {
    if (tokens_.width(at) > 0) return joined || !has_scale() ? 0 : take_digits(at);
    if (const Sense* scale = tokens_.sense(at, Role::scale, languages_)) {
      if (!sum_.add_scale(scale->value)) {
        // In "one hundred and two hundred", the "two" belongs to the second number.
        if (has_scale()) whole_ = to_last_scale_;
        return 0;
      }
      accept(at + 1, scale->languages);
      to_last_scale_ = whole_;
      return at + 1;
    }
    const Sense* count = tokens_.sense(at, Role::number, languages_);
    const bool is_ordinal = count == nullptr;
    if (is_ordinal) count = tokens_.sense(at, Role::ordinal, languages_);
    if (count == nullptr || (after_digits_ && !tokens_.is_syllable(at))) return 0;
    if (count->value == 0 && count->languages == han && has_scale()) return at + 1;
    const auto value = static_cast<std::uint64_t>(count->value);
    if (!sum_.add_count(value, joined, languages_ & count->languages)) return 0;
    ++counts_;
    // Some languages make each word of an ordinal one, as in "vigésimo primero".
    is_ordinal_ = is_ordinal && (value % 10 != 0 || count->languages == english);
    accept(at + 1, count->languages);
    return at + 1;
  }

  At take_digits(At at) {
    const bool is_grouped = tokens_.link(at + 1) == ',' && tokens_.width(at + 2) == 3;
    const At end = at + (is_grouped ? 3 : 1);
    const bool is_scaled = tokens_.near(end, Gap::space) && tokens_.has(end, Role::scale);
    if (tokens_.width(at) > 4 || tokens_.link(end) == '.' || tokens_.link(end) == ',' ||
        (!is_scaled && (languages_ & east_asian) == 0)) {
      return 0;
    }
    const int count =
        is_grouped ? tokens_.integer(at) * 1000 + tokens_.integer(at + 2) : tokens_.integer(at);
    if (!sum_.add_count(static_cast<std::uint64_t>(count), false, 0)) return 0;
    ++counts_;
    accept(end, languages_);
    return end;
  }

  void accept(At end, Languages languages) {
    languages_ &= languages;
    whole_ = {Decimal(sum_.total()), end, counts_ > 1};
  }

  const Tokens& tokens_;
  At first_;
  Amount whole_;
  Amount to_last_scale_;
  Sum sum_;
  Languages languages_ = all_languages;
  int counts_ = 0;
  bool after_digits_ = false;
  bool is_ordinal_ = false;
};

/// Appends the words from `at` on that are single digits, and returns the token after them.
At append_digit_words(const Tokens& tokens, At at, Languages languages, Decimal& number) {
  constexpr At most_digits = 20;
  for (const At limit = at + most_digits; at < limit && tokens.near(at, Gap::space); ++at) {
    const Sense* digit = tokens.sense(at, Role::number, languages);
    if (digit == nullptr || digit->value > 9) break;
    const auto written = static_cast<char>('0' + digit->value);
    number.append({&written, 1});
  }
  return at;
}

/// Digit by digit, as years are written: 二〇二四. Two digits would mean "three or four".
std::optional<Amount> read_han_digits(const Tokens& tokens, At at) {
  const Sense* first = tokens.sense(at, Role::number, han);
  if (first == nullptr || first->value > 9) return {};
  Decimal number(static_cast<std::uint64_t>(first->value));
  const At end = append_digit_words(tokens, at + 1, han, number);
  if (end - at < 3 && tokens.value(at + 1, Role::number) != 0) return {};
  return end > at + 1 ? std::optional<Amount>({number, end}) : std::nullopt;
}

bool is_number_in_its_place(const Tokens& tokens, At first, const Phrase& phrase, At end) {
  const bool inside_word = tokens.touches(first) && tokens.is_syllable(first - 1);
  if (phrase.languages() == korean) {
    return phrase.has_scale() && names_what_is_counted(tokens, end) &&
           (!inside_word || tokens.text(first - 1) == "금");
  }
  if (phrase.languages() == han) {
    if (tokens.value(first, Role::scale) > 3) return false;
    return end - first > 1 || names_what_is_counted(tokens, end) ||
           tokens.text(first - 1) == "第" || tokens.has(first - 1, Role::percent_before) ||
           tokens.has(end, Role::point) ||
           !(inside_word || (tokens.touches(end) && tokens.is_syllable(end)));
  }
  // The pieces of one word stand or fall together.
  if (tokens[first - 1].end > tokens[first].begin || tokens[end].end == tokens[end - 1].end) {
    return false;
  }
  if (end - first == 1 && tokens.has(first, Role::scale) && tokens.text(first).ends_with('s')) {
    return false;
  }
  if ((phrase.languages() & tokens.languages()) != 0) return true;
  const Span span = tokens.span(first, end);
  if (end - first > 1) return span.end - span.begin >= 7;
  return tokens.has(first, Role::number, Role::scale) && !tokens.has(first, Role::lookalike) &&
         span.end - span.begin >= (tokens.main_language() == 0 ? 4 : 7);
}

Amount times(const Amount& amount, std::uint64_t factor, At end) {
  const auto tenths = amount.value.shifted(1).whole();
  if (!tenths || *tenths > power_of_ten(15)) return amount;
  return {Decimal(*tenths * factor).shifted(-1), end};
}

/// Adds "point five" or "and a half" to a whole number.
Amount with_fraction(const Tokens& tokens, Amount amount, Languages languages) {
  At at = amount.end;
  if (tokens.has(at, Role::point)) {
    Decimal digits = amount.value;
    const At end = append_digit_words(tokens, at + 1, languages, digits);
    return end > at + 1 ? Amount{digits.shifted(at + 1 - end), end} : amount;
  }
  if (!tokens.has(at++, Role::joiner)) return amount;
  if (tokens.has(at, Role::article) || tokens.value(at, Role::number) == 1) ++at;
  if (tokens.mark(at) == '-') ++at;
  if (tokens.has(at, Role::half)) {
    amount.value.append("5");
    return {amount.value.shifted(-1), at + 1};
  }
  // As on a cheque: "and 50/100".
  if (tokens.width(at) == 2 && tokens.link(at + 1) == '/' && tokens.integer(at + 2) == 100) {
    amount.value.append(tokens.digits(at));
    return {amount.value.shifted(-2), at + 3};
  }
  return amount;
}

}  // namespace

bool names_what_is_counted(const Tokens& tokens, At at) {
  return tokens.has(at, Role::counter, Role::currency, Role::months, Role::seconds, Role::date_unit,
                    Role::clock_unit, Role::per_power);
}

bool is_meant_as(const Tokens& tokens, At at, Role role) {
  return tokens.has(at, role) &&
         (tokens.sense(at, role, tokens.languages()) != nullptr || tokens.text(at).size() >= 5 ||
          (tokens.main_language() == 0 && !tokens.has(at, Role::lookalike)));
}

std::optional<Amount> read_number_words(const Tokens& tokens, At at) {
  if (tokens.has(at, Role::dozen)) return Amount{Decimal(12), at + 1};
  if (tokens.has(at, Role::half) && tokens.is_word(at)) {
    const Amount half{Decimal(5).shifted(-1), at + 1};
    const At next = at + (tokens.has(at + 1, Role::article) ? 2 : 1);
    return read_scale(tokens, {half.value, next}, false).value_or(half);
  }
  if (!tokens.has(at, Role::number, Role::ordinal, Role::scale)) return {};
  if (const auto digits = read_han_digits(tokens, at)) return digits;
  Phrase phrase(tokens, at);
  phrase.read();
  const std::optional<Amount> whole = phrase.amount();
  if (!whole || !is_number_in_its_place(tokens, at, phrase, whole->end)) return {};
  if (phrase.is_ordinal()) return whole;
  const Amount amount = with_fraction(tokens, *whole, phrase.languages());
  if (amount.end == whole->end && !tokens.has(amount.end, Role::dozen)) return amount;
  return read_scale(tokens, amount, false).value_or(amount);
}

std::optional<Amount> read_scale(const Tokens& tokens, const Amount& count, bool is_money) {
  At at = count.end;
  if (tokens.mark(at) == '-' && tokens.touches(at) && tokens.touches(at + 1)) ++at;
  if (!continues_phrase(tokens, at)) return {};
  if (tokens.has(at, Role::dozen)) return times(count, 12, at + 1);
  if (is_meant_as(tokens, at, Role::scale)) {
    if (const auto whole = count.value.whole()) {
      Phrase phrase(tokens, at);
      phrase.start_with(*whole);
      phrase.read();
      return phrase.amount();
    }
    Amount scaled{count.value, at};
    for (int last = 0; tokens.value(at, Role::scale) > last && continues_phrase(tokens, at); ++at) {
      last = tokens.value(at, Role::scale);
      scaled = {scaled.value.shifted(last), at + 1};
    }
    return scaled;
  }
  if (!tokens.near(at, Gap::space)) return {};
  if (is_meant_as(tokens, at, Role::short_scale)) {
    return Amount{count.value.shifted(tokens.value(at, Role::short_scale)), at + 1};
  }
  if (!tokens.has(at, Role::money_scale) || (tokens.touches(at + 1) && tokens.width(at + 1) > 0)) {
    return {};
  }
  // Without a currency, "5m" is a length and "5B" a room, but "3k" and "1.2M" are numbers.
  const int power = tokens.value(at, Role::money_scale);
  const std::string_view word = tokens.text(at);
  if (word == "CR") return {};  // A credit, and not crores.
  const bool is_plain =
      tokens.touches(at) && (power == 3 || word == "M" || (word == "B" && !count.value.whole()));
  const bool currency_follows = tokens.near(at + 1, Gap::space) &&
                                (tokens.mark(at + 1) == '$' || tokens.has(at + 1, Role::currency));
  if (!is_plain && !is_money && !currency_follows) return {};
  return Amount{count.value.shifted(power), at + 1};
}

}  // namespace holdform::quantities
