// As much about characters as it takes to tell digits, words and marks apart in any script.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace holdform::quantities {

enum class Class : std::uint8_t {
  letter,
  syllable,  // Of a script that puts no spaces between words, or between words and their endings.
  digit,
  mark,
  space,
  fixed_space,  // Keeps the groups of a number together.
  line_break,
  invisible,
};

struct Character {
  Class kind = Class::mark;
  /// A letter in its plain form, a digit in ASCII, and a mark as the one that stands for its
  /// kind: '-' for any dash, '$' for any currency.
  char32_t plain = 0;
};

/// For a code point outside ASCII.
[[nodiscard]] Character classify(char32_t code);

/// In lower case and without accents. 0 for an accent on its own.
[[nodiscard]] char32_t plain_letter(char32_t code);

/// Stands for a word's plain letters. At 64 bits, no text meets two words with the same.
class WordHash {
 public:
  [[nodiscard]] static WordHash of(std::u32string_view letters) {
    WordHash hash;
    for (const char32_t letter : letters) hash.add(letter);
    return hash;
  }
  void add(char32_t letter) { bits_ = (bits_ + letter) * 0x9E3779B97F4A7C15; }
  [[nodiscard]] std::size_t slot(unsigned bits) const { return bits_ >> (64 - bits); }

  friend bool operator==(WordHash, WordHash) = default;

 private:
  std::uint64_t bits_ = 1;
};

/// The length of the terminal colour code, such as "ESC[1;31m", that opens `text`, or 0.
[[nodiscard]] std::size_t colour_code_size(std::string_view text);

}  // namespace holdform::quantities
