// Loops in running text: the inside of one string, or what stands outside any value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace holdform::loops {

enum class Surroundings : std::uint8_t {
  string,
  no_value,
  /// Several whole values have been written, where one was wanted.
  many_values,
};

/// How many bytes at the end of `text` go round in a loop, if any do. Both functions look at a
/// bounded part of the end.
[[nodiscard]] std::optional<std::size_t> likely_text_loop(std::string_view text,
                                                          Surroundings surroundings);
/// The same for a loop that no honest text resembles. Each is also a likely one.
[[nodiscard]] std::optional<std::size_t> certain_text_loop(std::string_view text,
                                                           Surroundings surroundings);

}  // namespace holdform::loops
