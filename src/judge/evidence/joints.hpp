// A value and a source that have the same letters and digits may still divide them differently.
// These rules say which differences leave the meaning as it is.
#pragma once

#include <cstddef>

#include "evidence/words.hpp"

namespace holdform::evidence {

/// The start of a word that is not the first, and what stands before it.
struct Joint {
  const Words& words;
  std::size_t index;
  Gap gap = words.gap_before(index);
};

/// What the joints of one match have shown so far.
struct Spacing {
  bool is_fuzzy = false;
  bool only_value_divides_digits = false;
  bool only_source_divides_digits = false;
};

/// Where both start a word.
[[nodiscard]] bool joints_agree(const Joint& value, const Joint& source, bool is_address);

/// Where only one does, inside the word `whole` of the other.
[[nodiscard]] bool may_divide(const Joint& joint, std::string_view whole, bool is_in_value,
                              Spacing& spacing);

}  // namespace holdform::evidence
