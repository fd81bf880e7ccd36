#include "quantities/tokens.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "quantities/letters.hpp"
#include "text/ascii.hpp"
#include "text/utf8.hpp"

namespace holdform::quantities {
namespace {

constexpr auto ascii_characters = [] {
  std::array<Character, 128> table{};
  for (char32_t code = 0; code < table.size(); ++code) {
    const auto c = static_cast<char>(code);
    table[code].plain = static_cast<char32_t>(text::to_lower(c));
    if (text::is_letter(c)) table[code].kind = Class::letter;
    if (text::is_digit(c)) table[code].kind = Class::digit;
    if (c == ' ' || c == '\t') table[code].kind = Class::space;
    if (c == '\n' || c == '\r' || c == '\f') table[code].kind = Class::line_break;
  }
  // Markdown escapes marks with it.
  table['\\'].kind = Class::invisible;
  table['\x1b'].kind = Class::invisible;
  return table;
}();

}  // namespace

class Tokens::Cutter {
 public:
  explicit Cutter(Tokens& out) : out_(out), text_(out.text_), lexicon_(out.lexicon_) {}

  void run() {
    for (std::size_t at = 0; at < text_.size();) {
      const std::size_t begin = at;
      const Character character = next(at);
      switch (character.kind) {
        case Class::letter: at = cut_word(begin); break;
        case Class::syllable: at = cut_syllables(begin); break;
        case Class::digit: at = cut_digits(begin); break;
        case Class::mark: at = cut_mark(begin, at, character.plain); break;
        case Class::space: widen(text_[begin] == '\t' ? Gap::wide : Gap::space); break;
        case Class::fixed_space: widen(Gap::fixed); break;
        case Class::line_break:
          if (text_[begin] == '\r' && text_.substr(at).starts_with('\n')) break;
          gap_ = gap_ >= Gap::line ? Gap::paragraph : Gap::line;
          break;
        case Class::invisible:
          at = std::max(at, begin + colour_code_size(text_.substr(begin)));
          break;
      }
    }
  }

 private:
  static constexpr std::size_t longest_word = 80;

  /// For the last letters of a word, the languages in which they are no number words.
  using DeadEnds = std::array<Languages, longest_word>;

  struct Letters {
    WordHash hash;
    std::size_t count = 0;
    std::size_t end = 0;
  };

  Character next(std::size_t& at) const {
    const auto byte = static_cast<unsigned char>(text_[at]);
    if (byte >= 0x80) return classify(text::next_code_point(text_, at));
    ++at;
    return ascii_characters[byte];
  }

  void widen(Gap gap) { gap_ = gap_ == Gap::none ? gap : std::max(gap_, Gap::wide); }

  void push(Token::Kind kind, std::size_t begin, std::size_t end, std::size_t value) {
    std::vector<Token>& tokens = out_.tokens_;
    const bool is_unknown = value == 0 && kind != Token::Kind::digits;
    unknown_run_ = is_unknown ? unknown_run_ + 1 : 0;
    if (unknown_run_ <= 2) tokens.emplace_back();
    tokens.back() = {static_cast<std::uint32_t>(begin),
                     static_cast<std::uint32_t>(end),
                     static_cast<std::uint32_t>(value),
                     0,
                     kind,
                     gap_};
    gap_ = Gap::none;
  }

  std::size_t cut_digits(std::size_t begin) {
    std::string& digits = out_.digits_;
    const std::size_t start = digits.size();
    std::size_t end = begin;
    for (std::size_t at = begin; at < text_.size(); end = at) {
      const Character character = next(at);
      if (character.kind != Class::digit) break;
      digits += static_cast<char>(character.plain);
    }
    push(Token::Kind::digits, begin, end, start);
    out_.tokens_.back().digit_count = static_cast<std::uint16_t>(
        std::min<std::size_t>(digits.size() - start, std::numeric_limits<std::uint16_t>::max()));
    return end;
  }

  std::size_t cut_mark(std::size_t begin, std::size_t end, char32_t mark) {
    const At last = out_.size() - 1;
    if (mark == U'，') mark = out_.width(last) > 0 && !text::is_ascii(text_[begin - 1]) ? ',' : ';';
    // A rule or a row of dots needs no more tokens than a short one.
    if (gap_ == Gap::none && out_.mark(last) == mark && out_.mark(last - 1) == mark &&
        out_.mark(last - 2) == mark && mark != 0) {
      out_.tokens_.back().end = static_cast<std::uint32_t>(end);
    } else {
      push(Token::Kind::mark, begin, end, mark);
    }
    return end;
  }

  /// Goes on from `word.end` for as long as there are letters.
  Letters read_letters(Letters word) {
    for (std::size_t at = word.end; at < text_.size();) {
      const Character character = next(at);
      if (character.kind == Class::invisible && !text::is_ascii(text_[at - 1])) continue;
      // Ukrainian has an apostrophe inside words.
      if (character.plain == '\'' && word.count > 0 && letters_[0] >= U'а') continue;
      if (character.kind != Class::letter) break;
      word.hash.add(character.plain);
      if (word.count < longest_word) letters_[word.count] = character.plain;
      ++word.count;
      word.end = at;
    }
    return word;
  }

  /// The known word that a short one is the start of, as in "p.m", "p. m" and "o'clock".
  std::optional<Letters> read_dotted(Letters word) {
    if (word.count > 2 || word.end == text_.size()) return {};
    const Character mark = next(word.end);
    if (mark.kind != Class::mark || (mark.plain != '.' && mark.plain != '\'')) return {};
    if (std::size_t after = word.end; after < text_.size()) {
      const Class kind = next(after).kind;
      if (kind == Class::space || kind == Class::fixed_space) word.end = after;
    }
    word.hash.add('.');
    word = read_letters(word);
    return lexicon_.find(word.hash) != 0 ? std::optional(word) : std::nullopt;
  }

  std::size_t cut_word(std::size_t begin) {
    Letters word = read_letters({.end = begin});
    word = read_dotted(word).value_or(word);
    const std::uint32_t number = lexicon_.find(word.hash);
    if (number == 0 && word.count >= 5 && word.count <= longest_word) {
      const std::u32string_view letters(letters_.data(), word.count);
      if (lexicon_.may_be_compound(letters) && cut_compound(letters, begin, word.end)) {
        return word.end;
      }
    }
    push(Token::Kind::word, begin, word.end, number);
    return word.end;
  }

  /// Makes a token of each number word in `letters`, if they hold nothing else. Each token has
  /// the bytes of the whole.
  bool cut_compound(std::u32string_view letters, std::size_t begin, std::size_t end) {
    DeadEnds dead_ends{};
    pieces_.clear();
    if (!split(letters, compounding, dead_ends)) return false;
    std::ranges::reverse(pieces_);
    for (const std::uint32_t piece : pieces_) push(Token::Kind::word, begin, end, piece);
    return true;
  }

  /// Tries longer pieces first, so that "dreizehn" is not "drei" and "zehn".
  bool split(std::u32string_view rest, Languages languages, DeadEnds& dead_ends) {
    constexpr std::size_t longest_piece = 20;
    constexpr auto roles = bits_of(Role::number, Role::ordinal, Role::scale, Role::joiner);
    if (rest.empty()) return true;
    if ((languages & ~dead_ends[rest.size() - 1]) == 0) return false;
    std::array<WordHash, longest_piece + 1> hashes;
    std::size_t length = std::min(rest.size(), longest_piece);
    for (std::size_t at = 0; at < length; ++at) {
      hashes[at + 1] = hashes[at];
      hashes[at + 1].add(rest[at]);
    }
    for (; length >= 2; --length) {
      const std::uint32_t piece = lexicon_.find(hashes[length]);
      Languages shared = 0;
      for (const Sense& sense : lexicon_.senses(piece)) {
        if ((bits_of(sense.role) & roles) != 0) shared |= sense.languages & languages;
      }
      if (shared != 0 && split(rest.substr(length), shared, dead_ends)) {
        pieces_.push_back(piece);
        return true;
      }
    }
    dead_ends[rest.size() - 1] |= languages;
    return false;
  }

  /// The longest known word that starts here, or else one syllable.
  std::size_t cut_syllables(std::size_t begin) {
    constexpr int longest = 5;
    WordHash hash;
    std::uint32_t number = 0;
    std::size_t end = begin;
    std::size_t at = begin;
    for (int count = 0; count < longest && at < text_.size(); ++count) {
      const Character character = next(at);
      if (character.kind != Class::syllable) break;
      hash.add(character.plain);
      if (const std::uint32_t found = lexicon_.find(hash); found != 0 || count == 0) {
        number = found;
        end = at;
      }
    }
    out_.has_syllables_ = true;
    push(Token::Kind::syllable, begin, end, number);
    return end;
  }

  Tokens& out_;
  std::string_view text_;
  const Lexicon& lexicon_;
  Gap gap_ = Gap::paragraph;
  std::size_t unknown_run_ = 0;
  std::array<char32_t, longest_word> letters_{};
  std::vector<std::uint32_t> pieces_;
};

Tokens::Tokens(std::string_view text) : text_(text) {
  tokens_.reserve(text.size() / 6 + 8);
  Cutter(*this).run();
  detect_languages();
}

int Tokens::integer(At at) const {
  if (width(at) == 0 || width(at) > 9) return -1;
  int number = 0;
  for (const char digit : digits(at)) number = number * 10 + (digit - '0');
  return number;
}

const Sense* Tokens::sense(At at, Role role, Languages among) const {
  if (!has(at, role)) return nullptr;
  const Sense* best = nullptr;
  int best_rank = -1;
  for (const Sense& sense : lexicon_.senses(word_number(at))) {
    const Languages shared = sense.languages & among;
    if (sense.role != role || shared == 0) continue;
    const int rank = int{(shared & languages_) != 0} + int{(shared & main_language_) != 0};
    if (rank > best_rank) {
      best = &sense;
      best_rank = rank;
    }
  }
  return best;
}

void Tokens::detect_languages() {
  std::array<std::size_t, std::size(language_codes)> counts{};
  for (At at = 0; at < size(); ++at) {
    if (!has(at, Role::common)) continue;
    const Languages languages = sense(at, Role::common)->languages;
    // A short word with a capital may be part of a name, as in "Los Angeles".
    if (languages != english && text(at).size() < 5 && !text::is_lower(text(at)[0])) continue;
    for (Languages rest = languages; rest != 0; rest &= rest - 1) {
      ++counts[static_cast<std::size_t>(std::countr_zero(rest))];
    }
  }
  const auto most = std::ranges::max_element(counts);
  if (*most > 0) main_language_ = Languages{1} << (most - counts.begin());
  const std::size_t least = counts[0] > 0 ? 2 : 1;
  for (std::size_t bit = 0; bit < counts.size(); ++bit) {
    if (counts[bit] >= least && counts[bit] * 8 >= *most) languages_ |= Languages{1} << bit;
  }
  if (*most == 0 || counts[0] * 8 >= *most) languages_ |= english;
  // No other language that is known has their letters.
  constexpr Languages own_script = languages_of({"ru", "uk", "el", "ar", "he", "hi"});
  languages_ |= own_script | east_asian;
}

}  // namespace holdform::quantities
