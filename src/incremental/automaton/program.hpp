// Thompson's automaton for a pattern, with its look-arounds as automata of their own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <vector>

#include "automaton/table.hpp"
#include "regex/syntax.hpp"

namespace holdform::automaton {

struct TooLarge : std::exception {};

/// The steps that building one automaton may still take.
class Effort {
 public:
  explicit Effort(std::size_t steps) : steps_(steps) {}

  /// Throws TooLarge.
  void spend(std::size_t steps) {
    if (steps > steps_) throw TooLarge();
    steps_ -= steps;
  }

 private:
  std::size_t steps_;
};

/// What may be given up for a smaller automaton. It then accepts more, and never less.
struct Detail {
  /// A repeat that counts further than this is read as `*` or `+`.
  std::uint32_t max_count = regex::unbounded;
  bool look_arounds = true;
};

enum class Op : std::uint8_t {
  accept,   // Whatever follows.
  arrive,   // A look-behind holds here.
  consume,  // `operand` is a set.
  fork,     // `operand` is the other way on.
  ahead,    // `operand` is where the look-ahead begins.
  behind,   // `operand` is a bit of the context.
  text_end,
};

struct Instruction {
  Op op;
  bool negated = false;
  std::uint32_t next = 0;
  std::uint32_t operand = 0;
};

struct Program {
  static constexpr std::uint32_t accept = 0;
  static constexpr std::uint32_t arrive = 1;
  /// The context of a position has this bit, and one after it for each look-behind.
  static constexpr std::uint32_t at_start = 1;

  std::vector<Instruction> instructions;
  std::uint32_t start = 0;
  /// Where each begins. It runs beside the pattern from the start of the string.
  std::vector<std::uint32_t> look_behinds;
  Alphabet alphabet;
  /// A row for each set, and a column for each symbol.
  std::vector<std::uint8_t> membership;
  bool exact = true;
};

/// Throws TooLarge.
[[nodiscard]] Program compile(const regex::Node& root, Detail detail, Effort& effort);
/// Throws TooLarge.
[[nodiscard]] Table determinise(const Program& program, Effort& effort);

}  // namespace holdform::automaton
