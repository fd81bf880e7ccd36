// A grid as JSON, as text for a terminal, and as a page.
#pragma once

#include <string>
#include <vector>

#include "bench/cell.hpp"
#include "terminal/table.hpp"

namespace holdform::bench {

[[nodiscard]] std::string to_json(const Grid& grid, int indent);
[[nodiscard]] std::string to_text(const Grid& grid, terminal::Palette palette);
/// One file that runs no script and loads nothing.
[[nodiscard]] std::string to_html(const Grid& grid);

// What the text and the page share.

/// From 0, for no strict run, to 4, for nothing else.
[[nodiscard]] std::size_t heat(const Figures& figures);
/// "7 silent, 1 loud"
[[nodiscard]] std::string failures(const Figures& figures);
/// A heading, then the interval, latency, tokens and cost of each of the model's cells.
[[nodiscard]] std::vector<terminal::Row> detail_rows(const Grid& grid, std::size_t model);

}  // namespace holdform::bench
