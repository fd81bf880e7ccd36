#include "evidence/edges.hpp"

#include <algorithm>

#include "evidence/vocabulary.hpp"
#include "text/strings.hpp"

namespace holdform::evidence {
namespace {

bool is_among(char mark, std::string_view marks) {
  return mark != 0 && marks.find(mark) != std::string_view::npos;
}

/// The one mark between a word and the one before it: ' ' if they touch, and 0 if they are apart.
char link_before(const Words& words, std::size_t index) {
  if (index == 0 || index >= words.size()) return 0;
  if (words[index - 1].end == words[index].begin) return ' ';
  const Gap gap = words.gap_before(index);
  return gap.is_tight() || (gap.is_hyphenation() && gap.lines <= 2) ? gap.mark : '\0';
}

/// Whether a word is tied to its neighbour on one side as the parts of a code are.
bool is_tied(const Words& words, std::size_t index) {
  return is_among(link_before(words, index), " -/_") && words[index - 1].kind <= Kind::digit &&
         words[index].kind <= Kind::digit;
}

/// Whether the words that are tied to the two around `index` include digits.
bool is_in_code(const Words& words, std::size_t index) {
  constexpr std::size_t reach = 6;
  for (std::size_t at = index - 1; index - at <= reach; --at) {
    if (words.is_digits(at)) return true;
    if (!is_tied(words, at)) break;
  }
  for (std::size_t at = index; at - index < reach; ++at) {
    if (words.is_digits(at)) return true;
    if (!is_tied(words, at + 1)) break;
  }
  return false;
}

bool korean_word_goes_on(const Words& words, std::size_t index) {
  constexpr std::size_t longest_ending = 8;
  std::size_t end = index + 1;
  while (end - index < longest_ending && words[end].kind == Kind::hangul &&
         link_before(words, end) == ' ') {
    ++end;
  }
  const std::size_t start = words[index].folded;
  return !is_korean_particle(words.folded().substr(start, words[end].folded - start));
}

bool touching_are_joined(const Words& words, std::size_t index, bool keeps_first) {
  const Kind first = words[index - 1].kind;
  const Kind second = words[index].kind;
  if (first == Kind::hangul && second == Kind::hangul) {
    return !keeps_first || korean_word_goes_on(words, index);
  }
  if (first == Kind::katakana && second == Kind::katakana) return true;
  if (is_unspaced(first) || is_unspaced(second)) {
    return is_han_numeral(words.folded(index - 1)) && is_han_numeral(words.folded(index));
  }
  if (first == Kind::prefix) return keeps_first && words.is_letters(index);
  if (second == Kind::symbol) {  // As in C++, A+ and AT&T.
    return keeps_first && first == Kind::letter &&
           text::is_one_of(words.folded(index), {"+", "#", "and"});
  }
  if (first == Kind::symbol) {
    return words.folded(index - 1) == "and" && link_before(words, index - 1) == ' ';
  }
  if (first == Kind::small_digit || second == Kind::small_digit) return false;
  // A unit or a currency may touch its amount: "5kg", "EUR12.50".
  if (first == Kind::digit && !keeps_first) {
    return is_tied(words, index - 1) || is_tied(words, index + 1) || words.letters(index) < 2;
  }
  if (second == Kind::digit && keeps_first) {
    return !is_among(link_before(words, index + 1), ".,") || words.letters(index - 1) != 3;
  }
  return true;
}

/// A comma may also divide the fields of a row.
bool comma_is_in_number(const Words& words, std::size_t index) {
  return words.letters(index) <= 3 && !is_tied(words, index - 1) && !is_tied(words, index + 1);
}

/// A word of its own, as in "Bangalore-560001", and not the letters of a code.
bool is_plain_word(const Words& words, std::size_t index) {
  const std::string_view written = words.written(index);
  return words.letters(index) >= 5 && text::is_lower(written.back());
}

bool is_acronym(std::string_view word) {
  return word.size() > 1 && text::to_lower(word.back()) != word.back();
}

/// Whether the line around a word is a record whose fields are divided by slashes.
bool is_among_slashed_fields(const Words& words, std::size_t index) {
  constexpr std::size_t reach = 60;
  const std::size_t size = std::min<std::size_t>(words[index].begin, reach);
  std::string_view before = words.text().substr(words[index].begin - size, size);
  before.remove_prefix(before.rfind('\n') + 1);
  return before.find(" /") != before.rfind(" /");
}

bool letters_are_joined(const Words& words, std::size_t index, char mark, bool keeps_first) {
  const bool first_is_lower = starts_lower(words.written(index - 1));
  const bool second_is_lower = starts_lower(words.written(index));
  switch (mark) {
    case '-': {  // "London-based" is about London, and "UN-Bericht" about the UN.
      const bool is_suffix =
          second_is_lower || (is_acronym(words.written(index - 1)) && is_plain_word(words, index));
      return !keeps_first || first_is_lower || !is_suffix || words.folded(index) == "free" ||
             words.gap_before(index).lines > 0 || is_in_code(words, index);
    }
    case '\'':  // "Acme's" and "l'Europe", but not "can't" or "O'Neill".
      if (keeps_first) {
        return words.folded(index) == "t" || words.letters(index - 1) == 1 ||
               (!second_is_lower && words.folded(index) != "s");
      }
      return words.letters(index) < 3 || (!first_is_lower && words.folded(index - 1) != "l");
    case '"':  // A Hebrew abbreviation.
      return !text::is_ascii(words.folded(index)[0]);
    case '.': return second_is_lower || words.letters(index - 1) + words.letters(index) == 2;
    case '/':
      return is_in_code(words, index) || words.letters(index - 1) + words.letters(index) == 2;
    default: return false;
  }
}

/// Whether a phone or account number, written in groups, has one more beyond the run.
bool has_more_groups(const Words& words, Run run) {
  const auto is_grouped = [&](std::size_t index) {
    return index > 0 && words.is_digits(index - 1) && words.is_digits(index) &&
           words.gap_before(index).is_one_space();
  };
  const auto is_group = [&](std::size_t index, std::size_t far_side) {
    return words.letters(index) <= 4 && !is_among(link_before(words, far_side), ".,/-:");
  };
  if (run.end - run.first < 2) return false;
  if (is_grouped(run.end) && is_grouped(run.end - 1) && is_group(run.end, run.end + 1)) return true;
  if (!is_grouped(run.first) || !is_grouped(run.first + 1)) return false;
  const bool is_country = run.first >= 2 && words.folded(run.first - 2) == "+";
  return !is_country && is_group(run.first - 1, run.first - 1);
}

/// As "250" is of "1 250", where the source groups its thousands with spaces.
bool cuts_spaced_number(const Index& source, std::size_t index) {
  const Words& words = source.words();
  return index > 0 && words.is_digits(index - 1) && words.is_digits(index) &&
         words.letters(index) == 3 && words.gap_before(index).is_one_space() &&
         source.quantities().splits_number(words[index].begin);
}

/// Two capitals name a country or a state, and spell many a small word: "US", "IT", "OR".
/// After a number they are a unit.
bool is_word_for_code(const Words& words, Run run, const Words& value) {
  const std::string_view code = value.text();
  return code.size() == 2 && text::is_letter(code[1]) && is_acronym(code) &&
         !is_acronym(words.written(run.first)) && run.end == run.first + 1 &&
         !(run.first > 0 && words.is_digits(run.first - 1));
}

bool address_goes_on(const Words& words, std::size_t index, std::size_t outer) {
  const char link = link_before(words, index);
  if (link == 0 || is_unspaced(words[outer].kind)) return false;
  return is_among(link, " -_./@?=#");
}

}  // namespace

bool is_address(std::string_view text) {
  return (text::holds(text, "@") || text::holds(text, "://")) && text.find(' ') == text.npos;
}

char sign_before(const Words& words, std::size_t index, const Gap& gap) {
  const bool is_amount =
      words.is_digits(index) || (words[index].kind == Kind::symbol && words.is_digits(index + 1));
  // As in "$-5", but not "5%-10%".
  const bool follows_sign =
      index > 0 && words[index - 1].kind == Kind::symbol && words.folded(index - 1) != "%";
  const bool opens = gap.before_last == 0 ? index == 0 || (follows_sign && gap.last != '.')
                                          : is_among(gap.before_last, " \t\n\r|(:=");
  if (!is_amount || !opens) return 0;
  if (gap.last == '-' || gap.last == long_dash) return '-';
  return gap.last == '.' ? '.' : '\0';
}

bool are_joined(const Words& words, std::size_t index, bool keeps_first) {
  const char mark = link_before(words, index);
  if (mark == 0) return false;
  if (mark == ' ') return touching_are_joined(words, index, keeps_first);
  const auto is_plain = [&](std::size_t at) { return words.is_letters(at) || words.is_digits(at); };
  if (!is_plain(index - 1) || !is_plain(index)) return false;
  if (mark == '_' || mark == '@') return true;
  if (words.is_digits(index - 1) && words.is_digits(index)) {
    return mark == ',' ? comma_is_in_number(words, index) : is_among(mark, ".'-/:~");
  }
  if (mark == '/' && is_among_slashed_fields(words, index)) return false;
  if (words.is_letters(index - 1) && words.is_letters(index)) {
    if (!keeps_first && words.folded(index - 1) == "www") return false;
    return letters_are_joined(words, index, mark, keeps_first);
  }
  const std::size_t letters = words.is_letters(index) ? index : index - 1;
  if (words[letters].kind == Kind::prefix) return false;
  // After letters, a full stop is that of "No.12".
  if (mark == '.') return letters == index && starts_lower(words.written(index));
  return is_among(mark, "-/~") && !is_plain_word(words, letters);
}

bool stands_alone(const Index& source, Run run, const Words& value) {
  const Words& words = source.words();
  if (are_joined(words, run.first, false) || are_joined(words, run.end, true)) return false;
  if (words[run.first].kind != Kind::letter) {
    const Gap gap = words.gap_before(run.first);
    const char sign = sign_before(words, run.first, gap);
    const char wanted = sign_before(value, 0, value.gap_before(0));
    // At the start of a line, a dash before several words may be a bullet.
    const bool is_bullet = sign == '-' && wanted == 0 && (run.first == 0 || gap.lines > 0) &&
                           value.size() > 2 && value.is_letters(value.size() - 1);
    if (sign != wanted && !is_bullet) return false;
    // At the start of a text, "> 5" was read as a quotation. The source must have the mark too.
    if (value.text().starts_with("> ") && gap.mark != '>' &&
        (run.first == 0 || words.folded(run.first - 1) != ">")) {
      return false;
    }
  }
  // What is left of a short word without its first letter may be a word by chance.
  const bool follows_prefix = link_before(words, run.first) == ' ' &&
                              words[run.first - 1].kind == Kind::prefix && value.is_letters(0);
  if (follows_prefix && text::count_code_points(value.folded().substr(0, 8)) < 3) return false;
  if (has_more_groups(words, run) || is_word_for_code(words, run, value)) return false;
  if (cuts_spaced_number(source, run.first) || cuts_spaced_number(source, run.end)) return false;
  return !is_address(value.text()) || !(address_goes_on(words, run.first, run.first - 1) ||
                                        address_goes_on(words, run.end, run.end));
}

}  // namespace holdform::evidence
