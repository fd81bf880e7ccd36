// What each character of a text counts as, once case, accents, width and markup are put aside.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace holdform::evidence {

enum class Kind : std::uint8_t {
  letter,
  digit,
  small_digit,  // Raised, lowered or circled, and so no part of the number before it.
  symbol,       // One that means something, such as $, % or an emoji.
  prefix,       // A Hebrew or Arabic letter that may be a word joined to the next.
  // These scripts do not mark where a word ends, so each character is taken for a word.
  hangul,
  katakana,
  unspaced,
  // These begin no word.
  mark,       // Changes the letter before it, as a vowel sign does.
  accent,     // A mark that people often leave out.
  invisible,  // Such as a soft hyphen.
  separator,  // White space, punctuation, decoration or an HTML tag.
};

[[nodiscard]] constexpr bool is_unspaced(Kind kind) {
  return kind >= Kind::hangul && kind <= Kind::unspaced;
}

/// How a separator spells an en dash, an em dash or a tilde. A hyphen or minus is '-'.
inline constexpr char long_dash = '~';

struct Character {
  Kind kind = Kind::invisible;
  /// Tells the accents that were dropped apart. 0 if there was none.
  std::uint8_t accents = 0;
  std::uint8_t size = 0;
  /// The folded spelling. That of a separator is the one ASCII character that is most like it.
  std::array<char, 13> bytes{};

  [[nodiscard]] std::string_view folded() const { return {bytes.data(), size}; }
};

/// Reads the character, HTML tag or HTML entity at `offset`, and moves past it.
[[nodiscard]] Character read_character(std::string_view text, std::size_t& offset);

/// Whether `text` opens with a lower-case letter.
[[nodiscard]] bool starts_lower(std::string_view text);

}  // namespace holdform::evidence
