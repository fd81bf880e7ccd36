#include "matcher/string_lexer.hpp"

#include <algorithm>

#include "json/lexical.hpp"
#include "text/ascii.hpp"

namespace holdform::matcher {
namespace {

using regex::Range;

constexpr Range high_halves{0xD800, 0xDBFF};
constexpr Range low_halves{0xDC00, 0xDFFF};

Range overlap(Range one, Range other) {
  return {std::max(one.first, other.first), std::min(one.last, other.last)};
}

bool is_empty(Range range) {
  return range.first > range.last;
}

/// The values that begin with `head` and have `bits` more bits.
Range with_tail(char32_t head, unsigned bits) {
  return {head << bits, ((head + 1) << bits) - 1};
}

char32_t joined(char32_t high, char32_t low) {
  return 0x10000 + ((high - high_halves.first) << 10) + (low - low_halves.first);
}

}  // namespace

StringLexer::Event StringLexer::step(std::uint8_t byte, Surrogates surrogates, char32_t& code) {
  switch (mode_) {
    case Mode::between: return begin_character(byte, code);
    case Mode::escape: return take_escape(byte, surrogates, code);
    case Mode::hex: return take_hex(byte, surrogates, code);
    case Mode::after_high:
      if (byte != '\\') {
        mode_ = Mode::between;
        return leave_high_alone(surrogates, code);
      }
      mode_ = Mode::escape;
      return Event::pending;
    default:
      if ((byte & 0xC0) != 0x80) return Event::bad;
      value_ = value_ << 6 | (byte & 0x3FU);
      if (left_-- > 1 && prospects(surrogates).count == 0) return Event::bad;
      return left_ > 0 ? Event::pending : finish(value_, code);
  }
}

StringLexer::Event StringLexer::begin_character(std::uint8_t byte, char32_t& code) {
  if (is_plain(byte)) return finish(byte, code);
  if (byte == '"') return Event::closed;
  if (byte == '\\') {
    mode_ = Mode::escape;
    return Event::pending;
  }
  if (byte < 0xC2 || byte > 0xF4) return Event::bad;
  mode_ = byte < 0xE0 ? Mode::utf8_2 : (byte < 0xF0 ? Mode::utf8_3 : Mode::utf8_4);
  left_ = static_cast<std::uint8_t>(mode_);
  value_ = byte & (0x3FU >> left_);
  return Event::pending;
}

StringLexer::Event StringLexer::take_escape(std::uint8_t byte, Surrogates surrogates,
                                            char32_t& code) {
  if (byte == 'u') {
    mode_ = Mode::hex;
    left_ = 4;
    return Event::pending;
  }
  if (high_ != 0) return leave_high_alone(surrogates, code);
  const char meaning = json::simple_escape(static_cast<char>(byte));
  return meaning != 0 ? finish(static_cast<char32_t>(meaning), code) : Event::bad;
}

StringLexer::Event StringLexer::take_hex(std::uint8_t byte, Surrogates surrogates, char32_t& code) {
  const int digit = text::hex_value(char(byte));
  if (digit < 0) return Event::bad;
  const char32_t value = value_ << 4 | static_cast<char32_t>(digit);
  const Range units = with_tail(value, 4U * (left_ - 1U));
  const Range lows = overlap(units, low_halves);
  if (high_ != 0 && is_empty(lows)) return leave_high_alone(surrogates, code);
  const bool is_lone_low = high_ == 0 && lows.first == units.first && lows.last == units.last;
  if (is_lone_low && surrogates == Surrogates::paired) return Event::bad;
  value_ = value;
  if (--left_ > 0) return Event::pending;
  if (high_ != 0) return finish(joined(high_, value), code);
  if (is_empty(overlap(units, high_halves))) return finish(value, code);
  mode_ = Mode::after_high;
  high_ = static_cast<std::uint16_t>(value);
  value_ = 0;
  return Event::pending;
}

StringLexer::Event StringLexer::leave_high_alone(Surrogates surrogates, char32_t& code) {
  code = high_;
  high_ = 0;
  return surrogates == Surrogates::lone_too ? Event::lone : Event::bad;
}

StringLexer::Event StringLexer::finish(char32_t value, char32_t& code) {
  code = value;
  *this = {};
  return Event::character;
}

StringLexer::Prospects StringLexer::prospects(Surrogates surrogates) const {
  Prospects found;
  const auto add = [&found](Range range) {
    if (!is_empty(range)) found.ranges[found.count++] = range;
  };
  const bool lone_too = surrogates == Surrogates::lone_too;
  const Range units = mode_ == Mode::hex ? with_tail(value_, 4U * left_) : Range{0, 0xFFFF};
  if (mode_ < Mode::escape) {
    constexpr Range by_length[] = {{1, 0}, {0x80, 0x7FF}, {0x800, 0xFFFF}, {0x10000, 0x10FFFF}};
    Range codes = overlap(with_tail(value_, 6U * left_), by_length[static_cast<int>(mode_)]);
    if (codes.last >= high_halves.first && codes.last <= low_halves.last) codes.last = 0xD7FF;
    add(codes);
  } else if (high_ != 0) {
    const Range lows = overlap(units, low_halves);
    if (lone_too) add({high_, high_});
    add({joined(high_, lows.first), joined(high_, lows.last)});
  } else {
    const bool ends_in_halves = units.last >= high_halves.first && units.last <= low_halves.last;
    add(lone_too || !ends_in_halves ? units : Range{units.first, 0xD7FF});
    if (const Range highs = overlap(units, high_halves); !is_empty(highs))
      add({joined(highs.first, low_halves.first), joined(highs.last, low_halves.last)});
  }
  return found;
}

}  // namespace holdform::matcher
