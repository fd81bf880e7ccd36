// A line of a table has a role, a language and then groups of words, each group after its value:
//
//     month de 1:januar,jan 2:februar,feb
//
// The language "any" stands for all. A point inside a word also stands for an apostrophe.
#include "quantities/lexicon.hpp"

#include <algorithm>
#include <charconv>
#include <string>
#include <utility>

#include "text/utf8.hpp"

namespace holdform::quantities {
namespace {

constexpr std::string_view word_tables[] = {
#include <words.inc>
};

/// In the order of `Role`.
constexpr std::string_view role_names =
    "common joiner number ordinal scale short_scale money_scale lookalike dozen half article "
    "indefinite determiner point minus deduction credit roman counter per_power per percent_before "
    "cents currency label heading range "
    "month ordinal_suffix date_filler date_unit date_label first_year era era_letter date_pattern "
    "half_day named_hour clock_unit zone months seconds";

/// Takes from `rest` all up to the first `separator`, and that too.
std::string_view take_until(std::string_view& rest, char separator) {
  const std::string_view taken = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(rest.size(), taken.size() + 1));
  return taken;
}

Role role_named(std::string_view name) {
  std::uint8_t role = 0;
  for (std::string_view rest = role_names; !rest.empty() && take_until(rest, ' ') != name;) ++role;
  return static_cast<Role>(role);
}

template <typename Visit>
void each_entry(std::string_view table, Visit visit) {
  while (!table.empty()) {
    std::string_view line = take_until(table, '\n');
    if (line.empty() || line.starts_with('#')) continue;
    Sense sense{.role = role_named(take_until(line, ' '))};
    const std::string_view code = take_until(line, ' ');
    sense.languages = code == "any" ? all_languages : languages_of({code});
    while (!line.empty()) {
      std::string_view group = take_until(line, ' ');
      const std::string_view value = take_until(group, ':');
      std::from_chars(value.data(), value.data() + value.size(), sense.value);
      while (!group.empty()) visit(take_until(group, ','), sense);
    }
  }
}

}  // namespace

const Lexicon& Lexicon::get() {
  static const Lexicon lexicon;
  return lexicon;
}

Lexicon::Lexicon() : slots_(std::size_t{1} << slot_bits), hashes_(1), words_(1) {
  std::vector<std::pair<std::uint32_t, Sense>> entries;
  for (const std::string_view table : word_tables) {
    each_entry(table, [&](std::string_view spelling, const Sense& sense) {
      entries.emplace_back(insert(spelling, sense), sense);
    });
  }
  std::uint32_t room = 0;
  for (Word& word : words_) {
    word.first_sense = room;
    room += std::exchange(word.sense_count, 0);
  }
  senses_.resize(room);
  for (const auto& [number, sense] : entries) {
    Word& word = words_[number];
    Sense* const end = &senses_[word.first_sense] + word.sense_count;
    Sense* same = &senses_[word.first_sense];
    while (same != end && (same->role != sense.role || same->value != sense.value)) ++same;
    if (same == end) ++word.sense_count;
    *same = {sense.role, same->languages | sense.languages, sense.value};
  }
}

std::uint32_t Lexicon::insert(std::string_view spelling, const Sense& sense) {
  std::u32string letters;
  for (std::size_t at = 0; at < spelling.size();) {
    const char32_t letter = plain_letter(text::next_code_point(spelling, at));
    if (letter != 0) letters += letter;
  }
  const bool counts = sense.role == Role::number || sense.role == Role::scale;
  if ((counts || sense.role == Role::ordinal) && (sense.languages & compounding) != 0) {
    if (counts) openings_.set(pair_at(letters, 0));
    endings_.set(pair_at(letters, letters.size() - 2));
  }
  const WordHash hash = WordHash::of(letters);
  std::uint32_t number = find(hash);
  if (number == 0) {
    number = static_cast<std::uint32_t>(words_.size());
    std::size_t slot = hash.slot(slot_bits);
    while (slots_[slot] != 0) slot = (slot + 1) % slots_.size();
    slots_[slot] = static_cast<std::uint16_t>(number);
    hashes_.push_back(hash);
    words_.emplace_back();
  }
  words_[number].roles |= bits_of(sense.role);
  ++words_[number].sense_count;
  return number;
}

}  // namespace holdform::quantities
