#include "terminal/table.hpp"

#include <algorithm>
#include <numeric>

namespace holdform::terminal {

namespace {

constexpr std::size_t gap = 2;

std::vector<std::size_t> column_widths(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::size_t width = display_width(row[column]) + (column == 0 ? 0 : gap);
      widths[column] = std::max(widths[column], width);
    }
  }
  const std::size_t taken = std::accumulate(widths.begin() + 1, widths.end(), std::size_t{0});
  widths[0] = std::min(widths[0], page_width - std::min(taken, page_width));
  return widths;
}

std::string shortened(const std::string& label) {
  if (display_width(label) <= page_width) return label;
  // Names differ at the start (the maker) and at the end (the version).
  return keep_start(label, page_width / 2) + keep_end(label, page_width / 2);
}

std::string figures(const Row& row, const std::vector<std::size_t>& widths) {
  std::string text;
  for (std::size_t column = 1; column < row.size(); ++column) {
    text.append(widths[column] - display_width(row[column]), ' ').append(row[column]);
  }
  return text;
}

}  // namespace

std::string render_table(const std::vector<Row>& rows, Palette palette) {
  const std::vector<std::size_t> widths = column_widths(rows);
  const auto fits = [&](const Row& row) { return display_width(row[0]) <= widths[0]; };
  const bool all_fit = std::all_of(rows.begin(), rows.end(), fits);
  std::string table;
  for (const Row& row : rows) {
    const bool is_heading = table.empty();
    std::string line = shortened(row[0]);
    line += (is_heading ? fits(row) : all_fit) ? std::string(widths[0] - display_width(line), ' ')
                                               : "\n" + std::string(widths[0], ' ');
    line += figures(row, widths);
    table.append(is_heading ? palette.paint(Tone::strong, line) : line).append("\n");
  }
  return table;
}

}  // namespace holdform::terminal
