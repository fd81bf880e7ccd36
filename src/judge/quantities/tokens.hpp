// A text cut into digits, words and marks, for the readers of numbers, dates and times.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"
#include "quantities/lexicon.hpp"

namespace holdform::quantities {

/// The white space before a token, from least to most.
enum class Gap : std::uint8_t { none, fixed, space, wide, line, paragraph };

struct Token {
  enum class Kind : std::uint8_t { edge, digits, word, syllable, mark };

  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// Where its digits start among all digits, its number in the lexicon, or its plain mark.
  std::uint32_t value = 0;
  std::uint16_t digit_count = 0;
  Kind kind = Kind::edge;
  Gap gap = Gap::paragraph;
};

/// The position of a token. Positions before the first token and after the last may be asked
/// about, and hold nothing.
using At = std::ptrdiff_t;

/// Of a run of unknown words only the first and last are kept, as no reader looks further.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  [[nodiscard]] At size() const { return std::ssize(tokens_); }
  [[nodiscard]] const Token& operator[](At at) const {
    static constexpr Token edge;
    return static_cast<std::size_t>(at) < tokens_.size() ? tokens_[std::size_t(at)] : edge;
  }
  /// The bytes of the tokens from `first` to before `end`.
  [[nodiscard]] Span span(At first, At end) const {
    return {(*this)[first].begin, (*this)[end - 1].end};
  }
  [[nodiscard]] std::string_view text(At at) const {
    return text_.substr((*this)[at].begin, (*this)[at].end - (*this)[at].begin);
  }

  /// Whether no more than `most` stands between this token and the one before.
  [[nodiscard]] bool near(At at, Gap most) const { return (*this)[at].gap <= most; }
  [[nodiscard]] bool touches(At at) const { return near(at, Gap::none); }

  /// The plain mark, or 0.
  [[nodiscard]] char32_t mark(At at) const {
    return (*this)[at].kind == Token::Kind::mark ? (*this)[at].value : 0;
  }
  /// The mark, if it touches digits on both sides; or 0.
  [[nodiscard]] char32_t link(At at) const {
    return touches(at) && touches(at + 1) && width(at - 1) > 0 && width(at + 1) > 0 ? mark(at) : 0;
  }

  /// The number of digits, which is 0 for other tokens.
  [[nodiscard]] int width(At at) const { return (*this)[at].digit_count; }
  /// In ASCII.
  [[nodiscard]] std::string_view digits(At at) const {
    if (width(at) == 0) return {};
    return {digits_.data() + (*this)[at].value, (*this)[at].digit_count};
  }
  /// The value of one to nine digits, or -1.
  [[nodiscard]] int integer(At at) const;

  [[nodiscard]] bool is_word(At at) const { return (*this)[at].kind == Token::Kind::word; }
  [[nodiscard]] bool is_syllable(At at) const { return (*this)[at].kind == Token::Kind::syllable; }
  /// Whether it is a word with one of these roles in any language.
  template <typename... Roles>
  [[nodiscard]] bool has(At at, Roles... roles) const {
    return (lexicon_.roles(word_number(at)) & bits_of(roles...)) != 0;
  }
  /// The word's sense in one of `among`: in a language of the text, if there is a choice.
  [[nodiscard]] const Sense* sense(At at, Role role, Languages among = all_languages) const;
  /// The value of that sense, or -1.
  [[nodiscard]] int value(At at, Role role) const {
    return has(at, role) ? sense(at, role)->value : -1;
  }

  /// The languages that the text seems to be in. English, if it shows none.
  [[nodiscard]] Languages languages() const { return languages_; }
  /// The one that it shows most, if any.
  [[nodiscard]] Languages main_language() const { return main_language_; }
  [[nodiscard]] bool has_syllables() const { return has_syllables_; }

 private:
  class Cutter;

  [[nodiscard]] std::uint32_t word_number(At at) const {
    return is_word(at) || is_syllable(at) ? (*this)[at].value : 0;
  }
  void detect_languages();

  const Lexicon& lexicon_ = Lexicon::get();
  std::string_view text_;
  std::vector<Token> tokens_;
  std::string digits_;
  Languages languages_ = 0;
  Languages main_language_ = 0;
  bool has_syllables_ = false;
};

}  // namespace holdform::quantities
