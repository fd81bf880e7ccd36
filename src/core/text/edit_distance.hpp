#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <string_view>
#include <vector>

namespace holdform::text {

/// The fewest insertions, removals and replacements that turn one text into the other, or some
/// greater number than `most` if that is too few. The time is their length times `most`.
template <typename Char>
[[nodiscard]] std::size_t edit_distance(std::basic_string_view<Char> left,
                                        std::basic_string_view<Char> right, std::size_t most) {
  const std::size_t too_many = most + 1;
  if (left.size() > right.size() + most || right.size() > left.size() + most) return too_many;
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t done = 1; done <= left.size(); ++done) {
    const std::size_t first = done > most ? done - most : 1;
    std::size_t diagonal = row[first - 1];
    std::size_t least = row[first - 1] = done > most ? too_many : done;
    for (std::size_t i = first; i <= std::min(right.size(), done + most); ++i) {
      const std::size_t replaced = diagonal + (left[done - 1] == right[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
      least = std::min(least, row[i]);
    }
    if (least > most) return too_many;
  }
  return row.back();
}

}  // namespace holdform::text
