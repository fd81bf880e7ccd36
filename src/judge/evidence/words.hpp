// A text as a row of words. The folded spellings of the words stand end to end in one string, with
// nothing between them, so that a search finds a value however it is spaced or punctuated. What
// stood between two words is read from the text again when a match is examined.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/characters.hpp"

namespace holdform::evidence {

/// A run of letters, a run of digits, a symbol, or one character of a script without spaces.
struct Word {
  std::uint32_t folded;  // Where its spelling starts in `Words::folded()`.
  std::uint32_t begin;   // In bytes of the text.
  std::uint32_t end;
  Kind kind;
  std::uint8_t accents;  // As in Character.
};

/// What stands between two words, with separators spelt as in Character.
struct Gap {
  char first = 0;
  char last = 0;
  char before_last = 0;
  char mark = 0;  // The first that is not white space.
  int marks = 0;
  int spaces = 0;
  int lines = 0;
  bool is_wide = false;  // As between the cells of a table.
  bool ends_page = false;

  [[nodiscard]] bool is_empty() const { return marks + spaces + lines == 0; }
  [[nodiscard]] bool is_one_space() const { return spaces == 1 && marks + lines == 0; }
  /// One mark and nothing else, as in "1.5".
  [[nodiscard]] bool is_tight() const { return marks == 1 && spaces + lines == 0; }
  /// A hyphen at the end of a line.
  [[nodiscard]] bool is_hyphenation() const { return first == '-' && marks == 1 && lines > 0; }
  [[nodiscard]] bool ends_cell() const { return is_wide || lines > 0; }
};

class Words {
 public:
  /// Borrows `text`, which is UTF-8.
  explicit Words(std::string_view text);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::string_view folded() const { return folded_; }
  [[nodiscard]] std::size_t size() const { return words_.size() - 1; }
  /// At `size()` stands an empty word, of the kind `separator`.
  [[nodiscard]] const Word& operator[](std::size_t index) const { return words_[index]; }

  [[nodiscard]] std::string_view folded(std::size_t index) const {
    return {folded_.data() + words_[index].folded, words_[index + 1].folded - words_[index].folded};
  }
  [[nodiscard]] std::string_view written(std::size_t index) const {
    return text_.substr(words_[index].begin, words_[index].end - words_[index].begin);
  }
  [[nodiscard]] bool is_digits(std::size_t index) const {
    return words_[index].kind == Kind::digit;
  }
  [[nodiscard]] bool is_letters(std::size_t index) const {
    return words_[index].kind == Kind::letter || words_[index].kind == Kind::prefix;
  }
  [[nodiscard]] std::size_t letters(std::size_t index) const;

  /// What stands before a word; at `size()`, after the last. It takes a bounded time.
  [[nodiscard]] Gap gap_before(std::size_t index) const;
  /// The first word that ends after this byte of the text.
  [[nodiscard]] std::size_t word_from(std::size_t offset) const;

 private:
  std::string_view text_;
  std::string folded_;
  std::vector<Word> words_;
};

}  // namespace holdform::evidence
