// The tolerant reader: JSON, and the deviations from it that leave only one reading. It reads one
// value by recursive descent, under the rules in tolerant_syntax.hpp, and notes each deviation.
//
//   {name: 'Ada', ok: True,}    whole, with unquoted_key, other_quotes, python_literal and
//                               trailing_comma
//   {"n": 1 + 2}                broken at the plus sign, since to add would be a guess
//   {"n": 12                    cut_off, since the number may have been 1250
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "json/builder.hpp"
#include "recover/deviation.hpp"

namespace holdform::recover {

enum class State : std::uint8_t { whole, broken, cut_off, past_limit };

struct Reading {
  State state = State::whole;
  /// Past the value, or at the fault.
  std::size_t end = 0;
  /// Unless the value is whole: what is wrong at `end`, in static text.
  std::string_view fault;
  /// What was read before the fault: items followed by a comma, keys followed by a colon, or
  /// the first item itself where it shows that a value was meant, as NaN does.
  bool made_progress = false;
  /// Whether any of that was quoted. Prose about maths has brackets and commas, but not quotes.
  bool read_quotes = false;
  bool inside_string = false;
};

/// Keeps only scratch memory between calls.
class Reader {
 public:
  /// Reads the value that starts at `begin`. If it is whole, it is added to `out`, with no key
  /// twice, and its deviations are added to `deviations`. Otherwise both are left as they were.
  [[nodiscard]] Reading read(std::string_view text, std::size_t begin, json::Builder& out,
                             std::vector<Deviation>& deviations);

 private:
  std::string buffer_;
};

}  // namespace holdform::recover
