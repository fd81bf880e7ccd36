// What the open string or key can still become.
#include <algorithm>

#include "matcher/machine.hpp"

namespace holdform::matcher {

bool Machine::avoids_seen() const {
  return frame().last_seen != none && (read_state_.phase != Phase::string || frame().all_unique);
}

bool Machine::is_alive(Reading& reading) {
  if (reading.state != automaton::dead) {
    const Strings& strings = reading.at->strings;
    if (strings.automaton->can_finish(reading.state, strings.window.after(read_state_.length)) &&
        (!is_scarce(reading) || ending(reading))) {
      return true;
    }
    reading.state = automaton::dead;
  }
  return offers_any(reading);
}

bool Machine::offers_any(const Reading& reading) {
  // Names are used up from one end, so a scan in order would take ever longer. A stride that is
  // prime, and larger than any count, visits each of them once and in scattered order.
  constexpr std::uint64_t stride = 2'654'435'761;
  const std::uint32_t count = reading.last - reading.first;
  for (std::uint32_t step = 0; step < count; ++step) {
    const auto place = static_cast<std::uint32_t>(step == 0 ? 0 : step * stride % count);
    if (offers(reading, reading.first + place)) return true;
  }
  return false;
}

/// Whether exceptions could use up all the strings that the automaton has left. Earlier keys and
/// items count only when generating, since looking them up takes more than linear time.
bool Machine::is_scarce(const Reading& reading) const {
  if (reading.first == reading.last && !(generates() && avoids_seen())) return false;
  const Strings& strings = reading.at->strings;
  // Writing out so long an ending for each character would take quadratic time.
  if (strings.window.after(read_state_.length).min > max_sampled_length) return false;
  if (strings.automaton->is_free(reading.state)) return read_state_.length == strings.window.max;
  return strings.window.max != automaton::unlimited || strings.automaton->is_finite(reading.state);
}

bool Machine::offers(const Reading& reading, std::uint32_t literal) {
  if (reading.at->kind == Kind::object) return offers_member(threads_[reading.context], literal);
  const Strings& strings = reading.at->strings;
  return !strings.automaton && !(avoids_seen() && has_seen(true, strings.literals[literal]));
}

std::optional<std::string> Machine::ending(const Reading& reading, std::size_t skip) {
  const Strings& strings = reading.at->strings;
  const auto literals =
      std::span(strings.literals).subspan(reading.first, reading.last - reading.first);
  const bool avoids = generates() && avoids_seen();
  const std::size_t tries = skip + 1 + literals.size() + (avoids ? frame().count : 0);
  std::string whole;
  const auto is_wanted = [&](std::string_view rest) {
    if (avoids || !literals.empty()) {
      whole.assign(content()).append(rest);
      if (std::ranges::binary_search(literals, std::string_view(whole))) return false;
      if (avoids && has_seen(true, whole)) return false;
    }
    return skip-- == 0;
  };
  return strings.automaton->ending(reading.state, strings.window.after(read_state_.length),
                                   is_wanted, tries);
}

bool Machine::is_on_literal() const {
  return std::ranges::any_of(readings(),
                             [](const Reading& each) { return each.first < each.last; });
}

ByteSet Machine::literal_bytes() const {
  static constexpr ByteSet escapes("\"\\/bfnrtu0123456789abcdefABCDEF");
  ByteSet bytes;
  if (read_state_.lexer.is_pending()) {
    bytes = escapes;
    for (unsigned continuation = 0x80; continuation < 0xC0; ++continuation)
      bytes.add(static_cast<std::uint8_t>(continuation));
    return bytes;
  }
  const std::size_t offset = content().size();
  for (const Reading& reading : readings()) {
    for (std::uint32_t index = reading.first; index < reading.last; ++index) {
      const std::string_view literal = reading.at->strings.literals[index];
      bytes.add(offset < literal.size() ? static_cast<std::uint8_t>(literal[offset]) : '"');
      bytes.add('\\');
    }
  }
  return bytes;
}

}  // namespace holdform::matcher
