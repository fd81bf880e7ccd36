#include "evidence/joints.hpp"

#include "evidence/edges.hpp"
#include "evidence/vocabulary.hpp"
#include "text/ascii.hpp"
#include "text/utf8.hpp"

namespace holdform::evidence {
namespace {

/// A code has at least so many digits. Fewer are more likely to be two numbers.
constexpr std::size_t shortest_code = 6;
/// A phone number, which people group in more than one way, has at least so many.
constexpr std::size_t shortest_phone = 9;

/// Up to a limit, the digits that stand together around a joint.
std::size_t digits_around(const Joint& joint) {
  const std::string_view folded = joint.words.folded();
  const std::size_t at = joint.words[joint.index].folded;
  std::size_t begin = at;
  std::size_t end = at;
  while (begin > 0 && at - begin < shortest_phone && text::is_digit(folded[begin - 1])) --begin;
  while (end < folded.size() && end - at < shortest_phone && text::is_digit(folded[end])) ++end;
  return end - begin;
}

char plain_mark(const Gap& gap) {
  return gap.mark == long_dash ? '-' : gap.mark;
}

/// Whether a gap between digits only groups them. One full stop alone is a decimal point.
bool only_groups(const Joint& joint) {
  const char mark = plain_mark(joint.gap);
  if (mark != '.') return joint.gap.marks <= 2 && std::string_view("-/()\0", 5).find(mark) < 5;
  const auto is_dotted = [&](std::size_t index) {
    if (index == 0 || !joint.words.is_digits(index - 1) || !joint.words.is_digits(index)) {
      return false;
    }
    const Gap gap = joint.words.gap_before(index);
    return gap.is_tight() && gap.mark == '.';
  };
  return joint.gap.is_tight() && (is_dotted(joint.index - 1) || is_dotted(joint.index + 1));
}

bool joints_of_digits_agree(const Joint& value, const Joint& source) {
  if (value.gap.is_empty() || source.gap.is_empty()) {  // A power, as in 10².
    return (value.gap.is_empty() || value.gap.mark == '^') &&
           (source.gap.is_empty() || source.gap.mark == '^');
  }
  const char mark = plain_mark(value.gap);
  const bool have_same_mark = mark == plain_mark(source.gap);
  if (value.gap.is_tight() == source.gap.is_tight()) {
    if (have_same_mark) return true;
    const auto relates = [](char other) { return other == '-' || other == '/'; };
    if (!value.gap.is_tight() && !relates(mark) && !relates(plain_mark(source.gap))) return true;
  } else if (have_same_mark && mark != '.' && mark != ',') {
    return true;
  }
  const auto is_list = [](const Joint& joint) {
    return joint.gap.lines > 0 || (joint.gap.mark == ',' && !joint.gap.is_tight());
  };
  if (is_list(value) && is_list(source)) return true;
  return digits_around(value) >= shortest_code && only_groups(value) && only_groups(source);
}

bool ends_sentence(const Joint& joint) {
  const char mark = joint.gap.first;
  const std::size_t before = joint.index - 1;
  if (is_unspaced(joint.words[before].kind)) {
    return mark == '.' || mark == '!' || mark == '?' || mark == ';';
  }
  if (mark == '.') {
    return !joint.gap.is_tight() && joint.words.is_letters(before) &&
           !may_be_abbreviation(joint.words.folded(before));
  }
  return mark == '!' || mark == '?' || mark == ';';
}

bool may_divide_digits(const Joint& joint, bool is_in_value, Spacing& spacing) {
  const std::size_t digits = digits_around(joint);
  if (digits < shortest_code || !only_groups(joint)) return false;
  // Digits in two cells are two numbers.
  if (joint.gap.ends_cell() && !joint.gap.is_hyphenation()) return false;
  (is_in_value ? spacing.only_value_divides_digits : spacing.only_source_divides_digits) = true;
  return !spacing.only_value_divides_digits || !spacing.only_source_divides_digits ||
         (digits >= shortest_phone && joint.gap.mark != '.');
}

/// As in "GB29 NWBK 6016", or "NW BK".
bool is_beside_digits(const Joint& joint) {
  return joint.words.is_digits(joint.index + 1) ||
         (joint.index >= 2 && joint.words.is_digits(joint.index - 2));
}

bool may_divide_letters(const Joint& joint, std::string_view whole, Spacing& spacing) {
  const Gap& gap = joint.gap;
  if (gap.is_empty() || gap.is_hyphenation()) return true;
  if (gap.is_tight() && std::string_view("-'.\"*_").find(gap.mark) != std::string_view::npos) {
    return true;
  }
  const Words& words = joint.words;
  const std::size_t first = words.letters(joint.index - 1);
  const std::size_t second = words.letters(joint.index);
  if (first == 1 && second == 1) return gap.lines == 0 && (gap.marks == 0 || gap.mark == '.');
  if (gap.marks > 0) {  // A line was broken at a hyphen, and later joined with a space.
    return gap.first == '-' && gap.marks == 1 && starts_lower(words.written(joint.index));
  }
  if ((gap.lines == 0 ? gap.is_wide : gap.lines > 1) || is_negation(whole) ||
      is_negation(words.folded(joint.index - 1)) || is_negation(words.folded(joint.index))) {
    return false;
  }
  // Letters that were set wide apart come out in ones and twos.
  if (first <= 2 && second <= 2 && text::count_code_points(whole.substr(0, 16)) >= 5) return true;
  if (is_beside_digits(joint) && !starts_lower(words.written(joint.index))) return true;
  spacing.is_fuzzy = true;
  return first >= 3 && second >= 3;
}

}  // namespace

bool joints_agree(const Joint& value, const Joint& source, bool is_address) {
  if (value.gap.is_one_space() && source.gap.is_one_space()) return true;
  if (is_address) {
    return value.gap.marks == source.gap.marks && value.gap.mark == source.gap.mark &&
           (source.gap.spaces == 0 || source.gap.lines == 1);
  }
  constexpr int most_lines = 3;
  if (source.gap.lines > most_lines + value.gap.lines && !source.gap.ends_page) return false;

  // A dash that the other side spaces differently is no sign: "10 -20" and "10-20".
  const auto lacks_sign = [](const Joint& signed_side, const Joint& other) {
    const char sign = sign_before(signed_side.words, signed_side.index, signed_side.gap);
    const char last = other.gap.last == long_dash ? '-' : other.gap.last;
    const bool is_range = sign == '-' && plain_mark(other.gap) == '-' &&
                          other.words.is_digits(other.index - 1) && !other.gap.ends_cell() &&
                          !signed_side.gap.ends_cell();
    return sign != 0 && sign != last && !is_range;
  };
  if (lacks_sign(value, source) || lacks_sign(source, value)) return false;

  const auto is_number = [&](std::size_t index) {
    return value.words.is_digits(index) || value.words[index].kind == Kind::small_digit;
  };
  if (is_number(value.index - 1) && is_number(value.index)) {
    return joints_of_digits_agree(value, source);
  }
  // "N/A" is not in the initials "N. A.".
  if (value.gap.mark == '/' && source.gap.mark != '/' && value.words.folded().size() == 2) {
    return false;
  }
  if (value.gap.marks > 0 || value.gap.lines > 0) return true;
  const bool divides_list = value.gap.is_empty() && source.gap.mark == ',';
  return !divides_list && !ends_sentence(source);
}

bool may_divide(const Joint& joint, std::string_view whole, bool is_in_value, Spacing& spacing) {
  const Words& words = joint.words;
  if (words.is_digits(joint.index - 1) && words.is_digits(joint.index)) {
    return may_divide_digits(joint, is_in_value, spacing);
  }
  return words.is_letters(joint.index - 1) && words.is_letters(joint.index) &&
         may_divide_letters(joint, whole, spacing);
}

}  // namespace holdform::evidence
