// Numbers, and the words null, true and false.
//
// After each byte of a number, a reading is kept if its numeric::NumberSet has a member that begins
// so. A number has no closing mark: it ends at the first byte that cannot belong to it, and only
// then must it be a member itself. With a minimum of 10, the 1 is taken, and a comma after it is
// refused. For the same reason `is_complete` has to try ending a number at the root, and go back.
#include <algorithm>

#include "matcher/machine.hpp"
#include "text/ascii.hpp"

namespace holdform::matcher {
namespace {

std::optional<NumberPart> part_after(NumberPart part, char byte) {
  using enum NumberPart;
  if (text::is_digit(byte)) {
    switch (part) {
      case minus: return byte == '0' ? zero : whole;
      case zero: return std::nullopt;
      case whole: return whole;
      case point:
      case fraction: return fraction;
      default: return exponent;
    }
  }
  if (byte == '.' && (part == zero || part == whole)) return point;
  if ((byte == 'e' || byte == 'E') && part >= zero && part != exponent) return exponent_mark;
  if ((byte == '+' || byte == '-') && part == exponent_mark) return exponent_sign;
  return std::nullopt;
}

bool is_past_limit(std::string_view number) {
  const char* const end = number.data() + number.size();
  const auto peek = [end](const char* next) { return next < end ? *next : '\0'; };
  return json::scan_number(number.data(), peek).fault.has_value();
}

}  // namespace

bool Machine::begin_word(Kind kind) {
  find_candidates(kind);
  if (candidates_.empty()) return refuse(Why::type);
  if (frame().all_unique && has_earlier(false, word_of(kind))) return refuse(Why::duplicate_item);
  state_.first_reading = state_.readings;
  for (const Candidate& candidate : candidates_)
    readings_.push(state_.readings,
                   {.alternative = candidate.alternative, .context = candidate.outer_cost});
  state_.phase = Phase::word;
  state_.length = 1;
  return true;
}

bool Machine::take_in_word(std::uint8_t byte) {
  const std::string_view word = word_of(readings().front().alternative->kind);
  if (word[state_.length] != static_cast<char>(byte)) return refuse(Why::syntax);
  text_.push(state_.text, static_cast<char>(byte));
  if (++state_.length < word.size()) return true;
  ended_as_.clear();
  for (const Reading& reading : readings()) ended_as_.push_back(reading.alternative);
  return end_value(state_.offset, frame(), false);
}

bool Machine::begin_number(std::uint8_t byte) {
  find_candidates(Kind::number);
  if (candidates_.empty()) return refuse(Why::type);
  state_.first_reading = state_.readings;
  for (const Candidate& candidate : candidates_)
    readings_.push(state_.readings,
                   {.alternative = candidate.alternative, .context = candidate.outer_cost});
  state_.phase = Phase::number;
  state_.number =
      byte == '-' ? NumberPart::minus : (byte == '0' ? NumberPart::zero : NumberPart::whole);
  return narrow_numbers();
}

bool Machine::take_in_number(std::uint8_t byte) {
  const auto character = static_cast<char>(byte);
  const std::optional<NumberPart> part = part_after(state_.number, character);
  if (!part) {
    const bool ends = text::is_space(character) || byte == ',' || byte == ']' || byte == '}';
    return ends ? end_number() && take_punctuation(byte) : refuse(Why::syntax);
  }
  text_.push(state_.text, character);
  state_.number = *part;
  if (state_.free_run == 0 || !text::is_digit(character)) return narrow_numbers();
  --state_.free_run;
  return true;
}

bool Machine::narrow_numbers() {
  const std::string_view start = text().substr(state_.offset);
  const numeric::Spelling spelling =
      generates() ? numeric::Spelling::plain : numeric::Spelling::any;
  const bool avoids = generates() && frame().all_unique && frame().last_entry != none;
  const std::uint32_t first = state_.first_reading;
  const std::uint32_t last = state_.readings;
  // A model that strays past the point of an integer would write zeros up to the cap on digits.
  const bool has_long_fraction =
      generates() && state_.number == NumberPart::fraction && start[start.size() - 2] != '.';
  std::size_t free_run = avoids ? 0 : UINT32_MAX;
  for (std::uint32_t index = first; index < last; ++index) {
    const Reading reading = readings_[index];
    const numeric::NumberSet& set = *reading.alternative->numbers;
    if (has_long_fraction && (reading.alternative->form->types & types::fraction) == 0) continue;
    if (!set.admits(start, spelling) || (avoids && !number_ending(*reading.alternative, start)))
      continue;
    readings_.push(state_.readings, reading);
    if (free_run > 0) free_run = std::min(free_run, set.free_digits(start, spelling));
  }
  if (state_.readings == last) return refuse(Why::number, readings_[first].alternative);
  state_.first_reading = last;
  state_.free_run = static_cast<std::uint32_t>(free_run);
  return true;
}

bool Machine::end_number() {
  if (state_.number < NumberPart::zero) return refuse(Why::syntax);
  const std::string_view number = text().substr(state_.offset);
  if (state_.number == NumberPart::exponent && is_past_limit(number)) return refuse(Why::limit);
  ended_as_.clear();
  for (const Reading& reading : readings()) {
    if (reading.alternative->numbers->contains(number)) ended_as_.push_back(reading.alternative);
  }
  if (ended_as_.empty()) return refuse(Why::number, readings().front().alternative);
  return end_value(state_.offset, frame(), false);
}

std::optional<std::string> Machine::number_ending(const Alternative& number, std::string_view start,
                                                  std::size_t skip) const {
  const bool avoids = frame().all_unique && frame().last_entry != none;
  const std::size_t tries = skip + 1 + (avoids ? frame().count : 0);
  const auto is_wanted = [&](std::string_view whole) {
    return !(avoids && has_earlier(false, numeric::canonical(whole))) && skip-- == 0;
  };
  return number.numbers->ending(start, is_wanted, tries);
}

}  // namespace holdform::matcher
