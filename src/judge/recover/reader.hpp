// The tolerant reader: JSON, and the slips that leave it only one reading.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "json/builder.hpp"
#include "recover/slip.hpp"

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
  /// twice, and its slips are added to `slips`. Otherwise both are left as they were.
  [[nodiscard]] Reading read(std::string_view text, std::size_t begin, json::Builder& out,
                             std::vector<Slip>& slips);

 private:
  std::string buffer_;
};

/// The end of the comment that starts at `at`: `at` if there is none, and npos if it is not closed.
[[nodiscard]] std::size_t end_of_comment(std::string_view text, std::size_t at);

}  // namespace holdform::recover
