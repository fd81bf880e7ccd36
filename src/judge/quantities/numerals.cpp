// A run is digits with marks between them and no space. It is read once with a decimal point and
// once with a decimal comma. If both fit, the text's habit decides; if neither does, it is a list.
#include "quantities/numerals.hpp"

#include <cstddef>

#include "text/ascii.hpp"

namespace holdform::quantities {
namespace {

bool is_always_decimal(char32_t mark) {
  return mark == U'·' || mark == U'٫';
}

At end_of_run(const Tokens& tokens, const Claimed& claimed, At at) {
  for (++at;; at += 2) {
    const char32_t mark = tokens.link(at);
    const bool joins =
        mark == ',' || mark == '.' || mark == '\'' || mark == U'٬' || is_always_decimal(mark);
    if (!joins || claimed[std::size_t(at + 1)]) return at;
  }
}

std::optional<Numeral> parse_numeral(const Tokens& tokens, At first, At end, char32_t point) {
  Numeral numeral{first, end};
  At whole_end = end;
  if (end - first > 2 &&
      (tokens.mark(end - 2) == point || is_always_decimal(tokens.mark(end - 2)))) {
    whole_end = end - 2;
    numeral.decimals = tokens.width(end - 1);
  }
  numeral.value.append(tokens.digits(first));
  if (whole_end - first > 1) {
    const char32_t separator = tokens.mark(first + 1);
    if (separator == point || is_always_decimal(separator) || tokens.width(first) > 3 ||
        tokens.digits(first)[0] == '0') {
      return {};
    }
    const At step = separator == 0 ? 1 : 2;
    // Indian grouping has pairs before the last three digits.
    const bool in_pairs =
        separator == ',' && tokens.width(first) <= 2 && tokens.width(first + step) == 2;
    for (At at = first + step; at < whole_end; at += step) {
      const int width = in_pairs && at + 1 < whole_end ? 2 : 3;
      if (tokens.mark(at - 1) != separator || tokens.width(at) != width) return {};
      numeral.value.append(tokens.digits(at));
    }
  }
  if (whole_end < end) numeral.value.append(tokens.digits(end - 1));
  numeral.value = numeral.value.shifted(-numeral.decimals);
  return numeral;
}

bool is_latin_word(const Tokens& tokens, At at) {
  return tokens.is_word(at) && text::is_letter(tokens.text(at).back());
}

}  // namespace

DecimalMark detect_decimal_mark(const Tokens& tokens, const Claimed& claimed) {
  const bool is_english = tokens.main_language() == english;
  const bool is_foreign = !is_english && tokens.main_language() != 0;
  std::size_t points = 0;
  std::size_t commas = 0;
  for (At at = 0, end = 0; at < tokens.size(); at = end) {
    end = at + 1;
    if (tokens.width(at) == 0 || claimed[std::size_t(at)]) continue;
    end = end_of_run(tokens, claimed, at);
    if (tokens.mark(at + 1) != '.' && tokens.mark(at + 1) != ',') continue;
    const auto with_point = parse_numeral(tokens, at, end, '.');
    const auto with_comma = parse_numeral(tokens, at, end, ',');
    if (with_point.has_value() == with_comma.has_value()) continue;
    // With one mark, "2.1" may be a section in any language, and "1,2" a list.
    const bool is_sure = end - at > 3 || is_currency(tokens, at - 1) || is_currency(tokens, end);
    const bool has_cents = tokens.width(end - 1) == 2;
    if (with_point && (is_sure || is_english || (has_cents && !is_foreign))) ++points;
    if (with_comma && (is_sure || is_foreign || (has_cents && !is_english))) ++commas;
  }
  if (points > 4 * commas) return DecimalMark::point;
  if (commas > 4 * points) return DecimalMark::comma;
  return is_english && commas == 0 ? DecimalMark::likely_point : DecimalMark::unknown;
}

At NumeralReader::read(At at, std::vector<Numeral>& out) const {
  const At end = end_of_run(tokens_, claimed_, at);
  if (const At code_end = end_of_code(at, end); code_end != at) return code_end;
  if (const At phone_end = end_of_phone(at); phone_end != at) return phone_end;
  if (const At chain_end = read_hyphenated(at, out); chain_end != at) return chain_end;
  if (const At spaced_end = read_spaced(at, out); spaced_end != at) return spaced_end;
  const bool opens_with_point =
      tokens_.mark(at - 1) == '.' && tokens_.touches(at) && end == at + 1 &&
      (!tokens_.touches(at - 1) ||
       (tokens_.mark(at - 2) != 0 && tokens_.mark(at - 2) != '.' && tokens_.mark(at - 2) != ')'));
  if (opens_with_point) {
    Numeral numeral{at - 1, end, {}, tokens_.width(at)};
    numeral.value.append(tokens_.digits(at));
    numeral.value = numeral.value.shifted(-numeral.decimals);
    out.push_back(numeral);
  } else {
    read_run(at, end, out);
  }
  return end;
}

/// `first`, if these digits are in no code.
At NumeralReader::end_of_code(At first, At end) const {
  const auto is_part = [&](At at) {
    return is_latin_word(tokens_, at) && !tokens_.has(at, Role::currency, Role::label);
  };
  if (end > first + 1) return first;
  const char32_t before = tokens_.mark(first - 1);
  const bool after_letters =
      tokens_.touches(first) &&
      (is_part(first - 1) ||
       ((before == '-' || before == '_') && tokens_.touches(first - 1) && is_part(first - 2) &&
        !text::is_lower(tokens_.text(first - 2).back())));
  // One digit after the letters is a power, as in "10m2" and "3e8".
  const bool before_more = tokens_.touches(end) && is_part(end) && tokens_.touches(end + 1) &&
                           tokens_.width(end + 1) > (tokens_.text(end).size() == 1 ? 2 : 1);
  // As in "204187-B", and the power of "10^6".
  const bool has_suffix = tokens_.width(first) > 4 && tokens_.mark(end) == '-' &&
                          tokens_.touches(end) && tokens_.touches(end + 1) && is_part(end + 1) &&
                          !text::is_lower(tokens_.text(end + 1).back());
  if (!after_letters && !before_more && !has_suffix && tokens_.link(first - 1) != '^') return first;
  while (tokens_.touches(end) && (tokens_.width(end) > 0 || is_latin_word(tokens_, end) ||
                                  tokens_.mark(end) == '-' || tokens_.mark(end) == '_')) {
    ++end;
  }
  return end;
}

/// `first`, unless a telephone number starts there: "+44 20 7946 0958", "01 23 45 67 89" or
/// "(555) 123-4567". Its groups are no numbers.
At NumeralReader::end_of_phone(At first) const {
  const char32_t before = tokens_.touches(first) ? tokens_.mark(first - 1) : 0;
  if (before == '(' && tokens_.mark(first + 1) == ')' && tokens_.link(first + 3) == '-' &&
      tokens_.width(first) == 3 && tokens_.width(first + 2) == 3 && tokens_.width(first + 4) == 4) {
    return first + 5;
  }
  if (before != '+' && (tokens_.width(first) < 2 || tokens_.digits(first)[0] != '0')) return first;
  constexpr int fewest_digits = 10;
  constexpr int most_digits = 15;
  int digits = tokens_.width(first);
  bool is_in_thousands = true;
  At end = first + 1;
  while (digits <= most_digits) {
    At next = end;
    if (tokens_.mark(next) == ')' || tokens_.link(next) == '-') ++next;
    if (tokens_.mark(next) == '(' && tokens_.near(next, Gap::space)) ++next;
    if (tokens_.width(next) == 0 || !tokens_.near(next, Gap::space) ||
        claimed_[std::size_t(next)] || end_of_run(tokens_, claimed_, next) > next + 1) {
      break;
    }
    digits += tokens_.width(next);
    is_in_thousands &= tokens_.width(next) == 3;
    end = next + 1;
  }
  return digits >= fewest_digits && digits <= most_digits && !is_in_thousands ? end : first;
}

/// Three groups or more are no range but one long number, such as a telephone's.
At NumeralReader::read_hyphenated(At first, std::vector<Numeral>& out) const {
  if (tokens_.link(first + 1) != '-' || tokens_.link(first + 3) != '-') return first;
  Numeral numeral{first, first + 1};
  numeral.value.append(tokens_.digits(first));
  for (; tokens_.link(numeral.end) == '-'; numeral.end += 2) {
    numeral.value.append(tokens_.digits(numeral.end + 1));
  }
  out.push_back(numeral);
  return numeral.end;
}

/// Groups with spaces between them are one number, neighbouring cells of a table, or some of each.
At NumeralReader::read_spaced(At first, std::vector<Numeral>& out) const {
  constexpr At most_groups = 7;
  if (tokens_.width(first) > 3) return first;
  At last = first;
  while (last - first + 1 < most_groups && tokens_.width(last + 1) == 3 &&
         tokens_.near(last + 1, Gap::space) && !claimed_[std::size_t(last + 1)]) {
    ++last;
  }
  if (last == first) return first;
  const At end = end_of_run(tokens_, claimed_, last);
  const bool is_one = read_whole(first, end, out);
  const bool is_loose = !is_one || may_be_cells(first, end);
  const auto may_cut = [&](At at) {
    return at == first || at > last || !is_one ||
           (is_loose && tokens_[at].gap == Gap::space && tokens_.digits(at)[0] != '0');
  };
  for (At from = first; from <= last; ++from) {
    for (At to = from; to <= last && may_cut(from); ++to) {
      if (!may_cut(to + 1) || (from == first && to == last)) continue;
      if (from == last) {
        read_run(from, end, out);
      } else {
        read_whole(from, to == last ? end : to + 1, out);
      }
    }
  }
  return end;
}

bool NumeralReader::may_be_cells(At first, At end) const {
  constexpr Languages never_spaces = languages_of({"de", "nl", "it", "es", "tr", "id"});
  const bool currency_follows = is_currency(tokens_, end) && tokens_.near(end, Gap::space);
  const At next = currency_follows ? end + 1 : end;
  if ((tokens_.width(first - 1) > 0 && tokens_.near(first, Gap::space)) ||
      (tokens_.width(next) > 0 && tokens_.near(next, Gap::space))) {
    return true;
  }
  if (is_currency(tokens_, first - 1) || tokens_.mark(first - 1) == ':') return false;
  if (tokens_.mark(end - 2) == ',') return (tokens_.main_language() & never_spaces) != 0;
  if (tokens_.mark(end - 2) == '.') return true;
  return !currency_follows && (tokens_.width(first) == 3 || !tokens_.near(end, Gap::wide));
}

bool NumeralReader::read_whole(At first, At end, std::vector<Numeral>& out) const {
  auto with_point = parse_numeral(tokens_, first, end, '.');
  const bool has_choice = tokens_.mark(end - 2) == '.' || tokens_.mark(end - 2) == ',';
  auto with_comma =
      end - first > 2 && has_choice ? parse_numeral(tokens_, first, end, ',') : std::nullopt;
  if (with_point && with_comma) {
    const bool has_comma = tokens_.mark(end - 2) == ',';
    if (mark_ == DecimalMark::comma) with_point.reset();
    if (mark_ == DecimalMark::point || (mark_ == DecimalMark::likely_point && has_comma)) {
      with_comma.reset();
    }
    // With no habit to go by, "1,000", "$1,250" and "Rp 150.000" have thousands.
    const bool follows_currency = is_currency(tokens_, first - 1);
    const bool is_round = tokens_.digits(end - 1) == "000";
    if (with_point && has_comma && (is_round || follows_currency)) with_comma.reset();
    if (with_comma && !has_comma && is_round && (follows_currency || is_currency(tokens_, end))) {
      with_point.reset();
    }
  }
  if (with_point) out.push_back(*with_point);
  if (with_comma) out.push_back(*with_comma);
  return with_point || with_comma;
}

void NumeralReader::read_run(At first, At end, std::vector<Numeral>& out) const {
  const bool is_one = read_whole(first, end, out);
  if (end == first + 1) return;
  const bool in_row =
      (tokens_.mark(first - 1) == ',' && tokens_.touches(first)) ||
      (tokens_.mark(end) == ',' && tokens_.touches(end + 1) && tokens_.mark(end + 1) != '-');
  const bool in_brackets = tokens_.mark(first - 1) == '[' && tokens_.mark(end) == ']';
  const bool against_habit = (mark_ == DecimalMark::point || mark_ == DecimalMark::likely_point) &&
                             !parse_numeral(tokens_, first, end, '.');
  // An amount such as "EUR 15,50" or "15,00" is no list, whatever the habit.
  const bool is_amount = is_currency(tokens_, first - 1) || is_currency(tokens_, end) ||
                         (tokens_.width(end - 1) == 2 && tokens_.digits(end - 1)[0] == '0');
  if (is_one && !in_row && !in_brackets && (is_amount || !against_habit)) return;
  for (At item = first, at = first + 1; item < end; at += 2) {
    if (at < end && tokens_.mark(at) != ',' && tokens_.mark(at) != '\'') continue;
    // "000" is no item, but a sign that the comma groups.
    const bool is_group = item > first && tokens_.digits(item) == "000";
    if (const auto numeral = parse_numeral(tokens_, item, at, '.'); numeral && !is_group) {
      out.push_back(*numeral);
    }
    item = at + 1;
  }
}

}  // namespace holdform::quantities
