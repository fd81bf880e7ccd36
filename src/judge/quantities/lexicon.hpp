// The words that have a part in a number, a date or a time, in all the languages that are known.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "quantities/letters.hpp"

namespace holdform::quantities {

/// What a word can mean. The comment says what its value is, if it has one.
enum class Role : std::uint8_t {
  common,       // Frequent in its language, and so a sign of it.
  joiner,       // The "and" inside a number.
  number,       // The number.
  ordinal,      // The number.
  scale,        // The power of ten: "million".
  short_scale,  // The same, but only after digits: "bn".
  money_scale,  // The same, but mostly something else unless the amount is money: "m".
  lookalike,    // A number word that is also an everyday word or name elsewhere.
  dozen,
  half,
  article,     // The "a" of "a hundred".
  indefinite,  // Means "a" as well as 1.
  determiner,  // Makes a pronoun of the "one" after it.
  point,       // A decimal point, spoken.
  minus,
  deduction,  // Labels an amount that is taken off.
  credit,     // Marks the side of an account.
  roman,      // The number.
  counter,    // Follows a count in Chinese, Japanese or Korean.
  per_power,  // The power of ten that divides: 2 for "percent".
  per,
  percent_before,
  cents,
  currency,
  label,    // May touch a number without making it a code: "x2", "FY2024".
  heading,  // The "in" of "in thousands".
  range,
  month,  // 1 to 12.
  ordinal_suffix,
  date_filler,
  date_unit,   // After a year (1), month (2) or day (3).
  date_label,  // Before one.
  first_year,
  era,           // The year before its first.
  era_letter,    // The same.
  date_pattern,  // The month (2) or day (3) of "dd/mm/yyyy".
  half_day,      // The hour at which it starts.
  named_hour,    // The hour.
  clock_unit,    // After an hour (1), minute (2) or second (3).
  zone,          // Minutes east of Greenwich.
  months,        // The length of this unit of time in months.
  seconds,       // Its length in seconds.
};

/// A set of roles, as bits.
template <typename... Roles>
[[nodiscard]] constexpr std::uint64_t bits_of(Roles... roles) {
  return ((std::uint64_t{1} << static_cast<unsigned>(roles)) | ...);
}

/// A set of languages, as bits.
using Languages = std::uint32_t;

inline constexpr Languages all_languages = ~Languages{0};
inline constexpr std::string_view language_codes[] = {
    "en", "de", "fr", "es", "pt", "it", "nl", "sv", "da", "nb", "fi",  "pl", "cs",
    "ro", "hu", "tr", "id", "ru", "uk", "el", "ar", "he", "hi", "han", "ko", "other"};

[[nodiscard]] constexpr Languages languages_of(std::initializer_list<std::string_view> codes) {
  Languages set = 0;
  for (const std::string_view code : codes) {
    for (std::size_t bit = 0; bit < std::size(language_codes); ++bit) {
      if (language_codes[bit] == code) set |= Languages{1} << bit;
    }
  }
  return set;
}

inline constexpr Languages english = languages_of({"en"});
inline constexpr Languages east_asian = languages_of({"han", "ko"});
/// These write a number as one word, such as "zweihundertdrei".
inline constexpr Languages compounding =
    languages_of({"de", "it", "nl", "sv", "da", "nb", "fi", "hu", "tr", "cs", "ru"});

struct Sense {
  Role role = Role::common;
  Languages languages = 0;
  std::int32_t value = 0;
};

struct Word {
  std::uint64_t roles = 0;
  std::uint32_t first_sense = 0;
  std::uint32_t sense_count = 0;
};

/// Words are numbered from 1. Word 0 stands for all that are unknown, and has no sense.
class Lexicon {
 public:
  /// Read from its tables on first use.
  [[nodiscard]] static const Lexicon& get();

  [[nodiscard]] std::uint32_t find(WordHash hash) const {
    std::size_t slot = hash.slot(slot_bits);
    while (slots_[slot] != 0 && hashes_[slots_[slot]] != hash) slot = (slot + 1) % slots_.size();
    return slots_[slot];
  }
  [[nodiscard]] std::uint64_t roles(std::uint32_t word) const { return words_[word].roles; }
  [[nodiscard]] std::span<const Sense> senses(std::uint32_t word) const {
    return std::span(senses_).subspan(words_[word].first_sense, words_[word].sense_count);
  }
  /// False for nearly all words that are not put together from number words.
  [[nodiscard]] bool may_be_compound(std::u32string_view letters) const {
    return openings_[pair_at(letters, 0)] && endings_[pair_at(letters, letters.size() - 2)];
  }

 private:
  static constexpr unsigned slot_bits = 15;
  static constexpr std::size_t pair_count = 1024;

  Lexicon();
  static std::size_t pair_at(std::u32string_view letters, std::size_t at) {
    return (letters[at] * 32 + letters[at + 1]) % pair_count;
  }
  std::uint32_t insert(std::string_view spelling, const Sense& sense);

  std::vector<std::uint16_t> slots_;
  std::vector<WordHash> hashes_;
  std::vector<Word> words_;
  std::vector<Sense> senses_;
  std::bitset<pair_count> openings_;
  std::bitset<pair_count> endings_;
};

}  // namespace holdform::quantities
