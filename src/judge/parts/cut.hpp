// Cuts a long source into parts that overlap, so that a model can be asked about each.
#pragma once

#include <cstddef>
#include <vector>

#include "holdform/source.hpp"

namespace holdform::parts {

/// In code points. A smaller part could not hold one row.
inline constexpr std::size_t min_part_size = 50;

struct Part {
  /// In bytes of the whole source.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// That text, which the model is sent and its answer is held to.
  Source source;
};

/// Throws std::invalid_argument for a size below min_part_size.
void check_part_size(std::size_t size);

/// Parts of at most `size` code points, in order, which together hold all that is not blank. None
/// is blank, and only neighbours overlap. Each line that fits in a part, and each paragraph that
/// fits in a third of one, stands whole in some part. A source that fits is one part, and needs no
/// merging. Throws as check_part_size does.
[[nodiscard]] std::vector<Part> cut(const Source& source, std::size_t size);

}  // namespace holdform::parts
