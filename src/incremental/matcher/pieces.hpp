// The steps from which a completion is put together.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "matcher/machine.hpp"

namespace holdform::matcher {

struct NextPiece {
  /// Nothing if there are no more. An empty one ends a number.
  std::optional<std::string> text;
  /// Whether some were passed over as too long.
  bool is_partial = false;
};

/// Of the texts worth a try next, cheapest first, the one at `place`.
[[nodiscard]] NextPiece next_piece(Machine& machine, std::size_t place, std::size_t max_bytes);

/// Feeds the pieces that end an unfinished character, and counts the bytes.
std::size_t finish_character(Machine& machine);

}  // namespace holdform::matcher
