// Equal items are no loop in themselves: a list may hold 500 zeros, or one label for each of 300
// inputs. To call such a list a loop would ask the model to drop items, so it takes more: the items
// hold text of several words, or the list was one of different items until it got stuck.
#include "loops/item_loop.hpp"

#include <algorithm>
#include <string>

#include "text/ascii.hpp"
#include "text/strings.hpp"

namespace holdform::loops {
namespace {

constexpr std::size_t least_repeats = 12;
constexpr std::size_t least_rounds = 3;
constexpr std::size_t certain_rounds = 50;
constexpr std::size_t words_of_a_phrase = 2;
constexpr std::size_t words_of_a_sentence = 6;
/// More than a set of labels usually has.
constexpr std::size_t many_others = 5;
constexpr std::size_t few_others = 2;

void mix(std::uint64_t& fingerprint, std::uint64_t value) {
  fingerprint = (fingerprint ^ (fingerprint >> 29U) ^ value) * 0x9e3779b97f4a7c15 + 1;
}

/// As in "n/a", "not stated" and "no issues found".
bool says_nothing(std::string_view content) {
  const std::string first = text::lowered(content.substr(0, content.find(' ')).substr(0, 12));
  return text::is_one_of(
      first, {"n/a", "na", "no", "not", "none", "nothing", "null", "unknown", "missing", "tbd"});
}

}  // namespace

void Item::add_byte(char c) {
  mix(exact, std::uint8_t(c));
  if (!text::is_digit(c)) mix(but_for_numbers, std::uint8_t(c));
}

void Item::add_string(std::string_view content, std::size_t begin, bool is_key) {
  std::size_t count = 0;
  bool in_word = false;
  for (const char c : content) {
    add_byte(c);
    const bool is_letter = text::is_letter(c) || std::uint8_t(c) >= 0x80;
    if (is_letter && !in_word) ++count;
    in_word = c != ' ' && (in_word || is_letter);
  }
  add_byte('"');
  if (is_key || count <= words || says_nothing(content)) return;
  words = count;
  wordiest_begin = begin;
  wordiest_size = content.size();
}

void Item::add_item(const Item& inner) {
  mix(exact, inner.exact);
  mix(but_for_numbers, inner.but_for_numbers);
  if (inner.words <= words) return;
  words = inner.words;
  wordiest_begin = inner.wordiest_begin;
  wordiest_size = inner.wordiest_size;
}

void Cycle::add(std::uint64_t fingerprint, std::size_t words) {
  const auto place = last_place_.try_emplace(fingerprint, count_).first;
  const std::size_t distance = count_ - place->second;
  place->second = count_++;
  if (distance == 0 || distance != period_) repeats_ = words_ = 0;
  period_ = distance;
  if (distance == 0) return;
  ++repeats_;
  words_ = std::max(words_, words);
}

bool Cycle::dominates() const {
  const std::size_t earlier_repeats = count_ - last_place_.size() - repeats_;
  return repeats_ >= least_repeats && rounds() >= least_rounds && 2 * repeats_ >= count_ &&
         2 * earlier_repeats < last_place_.size();
}

bool Cycle::follows_others(std::size_t count) const {
  return last_place_.size() >= period_ + count;
}

void Items::add(const Item& item) {
  exact_.add(item.exact, item.words);
  counting_.add(item.but_for_numbers, item.words);
}

bool Items::likely_loop() const {
  if (are_members_ && exact_.rounds() >= least_repeats) return true;
  if (exact_.dominates() && (are_members_ || exact_.words() >= words_of_a_phrase ||
                             (exact_.words() > 0 && exact_.follows_others(many_others)))) {
    return true;
  }
  return counting_.dominates() && counting_.words() >= words_of_a_sentence &&
         counting_.follows_others(few_others);
}

bool Items::certain_loop() const {
  return are_members_ && exact_.rounds() >= certain_rounds;
}

}  // namespace holdform::loops
