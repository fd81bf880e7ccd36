// A deterministic automaton as it is built: complete, but not yet minimal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace holdform::automaton {

using State = std::uint32_t;
/// The only state from which nothing is accepted.
inline constexpr State dead = 0;
/// What an accepted string is. 0 is for one that is not accepted.
using Label = std::uint32_t;

/// Sorts the code points into symbols, whose members no state tells apart.
struct Alphabet {
  /// Where each stretch of code points begins, in order, from 0.
  std::vector<char32_t> starts;
  /// Of each stretch. Symbols are numbered in the order in which they first occur.
  std::vector<std::uint32_t> symbols;
  std::size_t size = 0;
};

/// No state is special until it has been minimised.
struct Table {
  Alphabet alphabet;
  State start = 0;
  std::vector<Label> labels;
  /// A row for each state, and a column for each symbol.
  std::vector<State> targets;
};

/// Merges equivalent states. `dead` comes first, and the rest in breadth-first order, so that the
/// numbers depend on the language alone.
[[nodiscard]] Table minimise(Table table);

}  // namespace holdform::automaton
