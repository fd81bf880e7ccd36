// Text as a terminal shows it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "text/wording.hpp"

namespace holdform::terminal {

using text::counted;
using text::grouped;

inline constexpr std::size_t page_width = 80;

/// Spells out whatever could steer a terminal or reorder its text: control characters, line
/// separators and bidirectional controls as JSON escapes, and bytes that are not UTF-8 as \xNN.
[[nodiscard]] std::string printable(std::string_view text);
/// The same, but line feeds stay. JSON text keeps its value.
[[nodiscard]] std::string printable_lines(std::string_view text);

// These three take printable text.

[[nodiscard]] std::size_t display_width(std::string_view text);
/// The start of `text` in at most `width` columns, with an ellipsis for the rest.
[[nodiscard]] std::string keep_start(std::string_view text, std::size_t width);
/// The end of `text` in at most `width` columns, with an ellipsis for the rest.
[[nodiscard]] std::string keep_end(std::string_view text, std::size_t width);

enum class Tone : std::uint8_t { strong, faint, bad, good, note };

struct Palette {
  bool colour = false;

  [[nodiscard]] std::string paint(Tone tone, std::string_view text) const;
};

}  // namespace holdform::terminal
