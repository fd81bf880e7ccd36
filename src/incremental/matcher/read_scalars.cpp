// Numbers, and the three words.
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
  const auto peek = [end](const char* at) { return at < end ? *at : '\0'; };
  return json::scan_number(number.data(), peek).fault.has_value();
}

}  // namespace

bool Machine::begin_word(Kind kind) {
  find_candidates(kind);
  if (candidates_.empty()) return refuse(Why::type);
  if (frame().all_unique && has_seen(false, word_of(kind))) return refuse(Why::duplicate_item);
  read_state_.first_reading = read_state_.readings;
  for (const Candidate& candidate : candidates_)
    readings_.push(read_state_.readings, {.at = candidate.at, .context = candidate.outer});
  read_state_.phase = Phase::word;
  read_state_.length = 1;
  return true;
}

bool Machine::take_in_word(std::uint8_t byte) {
  const std::string_view word = word_of(readings().front().at->kind);
  if (word[read_state_.length] != static_cast<char>(byte)) return refuse(Why::syntax);
  text_.push(read_state_.text, static_cast<char>(byte));
  if (++read_state_.length < word.size()) return true;
  survivors_.clear();
  for (const Reading& reading : readings()) survivors_.push_back(reading.at);
  return end_value(read_state_.offset, frame(), false);
}

bool Machine::begin_number(std::uint8_t byte) {
  find_candidates(Kind::number);
  if (candidates_.empty()) return refuse(Why::type);
  read_state_.first_reading = read_state_.readings;
  for (const Candidate& candidate : candidates_)
    readings_.push(read_state_.readings, {.at = candidate.at, .context = candidate.outer});
  read_state_.phase = Phase::number;
  read_state_.number =
      byte == '-' ? NumberPart::minus : (byte == '0' ? NumberPart::zero : NumberPart::whole);
  return narrow_numbers();
}

bool Machine::take_in_number(std::uint8_t byte) {
  const auto character = static_cast<char>(byte);
  const std::optional<NumberPart> part = part_after(read_state_.number, character);
  if (!part) {
    const bool ends = text::is_space(character) || byte == ',' || byte == ']' || byte == '}';
    return ends ? end_number() && take_mark(byte) : refuse(Why::syntax);
  }
  text_.push(read_state_.text, character);
  read_state_.number = *part;
  if (read_state_.room == 0 || !text::is_digit(character)) return narrow_numbers();
  --read_state_.room;
  return true;
}

bool Machine::narrow_numbers() {
  const std::string_view start = text().substr(read_state_.offset);
  const numeric::Spelling spelling =
      generates() ? numeric::Spelling::plain : numeric::Spelling::any;
  const bool avoids = generates() && frame().all_unique && frame().last_seen != none;
  const std::uint32_t first = read_state_.first_reading;
  const std::uint32_t last = read_state_.readings;
  // A model that strays past the point of an integer would write zeros up to the cap on digits.
  const bool has_long_fraction =
      generates() && read_state_.number == NumberPart::fraction && start[start.size() - 2] != '.';
  std::size_t room = avoids ? 0 : UINT32_MAX;
  for (std::uint32_t index = first; index < last; ++index) {
    const Reading reading = readings_[index];
    const numeric::NumberSet& set = *reading.at->numbers;
    if (has_long_fraction && (reading.at->form->types & types::fraction) == 0) continue;
    if (!set.admits(start, spelling) || (avoids && !number_ending(*reading.at, start))) continue;
    readings_.push(read_state_.readings, reading);
    if (room > 0) room = std::min(room, set.free_digits(start, spelling));
  }
  if (read_state_.readings == last) return refuse(Why::number, readings_[first].at);
  read_state_.first_reading = last;
  read_state_.room = static_cast<std::uint32_t>(room);
  return true;
}

bool Machine::end_number() {
  if (read_state_.number < NumberPart::zero) return refuse(Why::syntax);
  const std::string_view number = text().substr(read_state_.offset);
  if (read_state_.number == NumberPart::exponent && is_past_limit(number))
    return refuse(Why::limit);
  survivors_.clear();
  for (const Reading& reading : readings()) {
    if (reading.at->numbers->contains(number)) survivors_.push_back(reading.at);
  }
  if (survivors_.empty()) return refuse(Why::number, readings().front().at);
  return end_value(read_state_.offset, frame(), false);
}

std::optional<std::string> Machine::number_ending(const Alternative& number, std::string_view start,
                                                  std::size_t skip) const {
  const bool avoids = frame().all_unique && frame().last_seen != none;
  const std::size_t tries = skip + 1 + (avoids ? frame().count : 0);
  const auto is_wanted = [&](std::string_view whole) {
    return !(avoids && has_seen(false, numeric::canonical(whole))) && skip-- == 0;
  };
  return number.numbers->ending(start, is_wanted, tries);
}

}  // namespace holdform::matcher
