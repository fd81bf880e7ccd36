// Text that was laid out in columns is read line by line, so a cell that wraps is interleaved with
// its neighbours. A sentence that crosses a page is interrupted by its footer and header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "evidence/words.hpp"

namespace holdform::evidence {

/// A word at which a text may go on.
struct Continuation {
  std::uint32_t word;
  /// The less the layout shows, the longer a value must be to rule out chance.
  std::uint32_t fewest_words;
};

/// Where the text that breaks off before the word at `index` may go on, other than there.
/// It reads a bounded number of words.
[[nodiscard]] std::vector<Continuation> continuations(const Words& words, std::size_t index);

}  // namespace holdform::evidence
