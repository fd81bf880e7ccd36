#pragma once

#include <string>
#include <vector>

#include "terminal/text.hpp"

namespace holdform::terminal {

using Row = std::vector<std::string>;

/// Lays out rows of printable cells, of which the first is the heading, within `page_width`.
/// The first column is a label, and the others are aligned right. If any label does not fit,
/// each gets a line of its own, since names that are cut short tend to look alike.
[[nodiscard]] std::string render_table(const std::vector<Row>& rows, Palette palette);

}  // namespace holdform::terminal
