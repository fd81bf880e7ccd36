#include "report/table.hpp"

#include <algorithm>
#include <numeric>

namespace holdform::report {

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
  const std::size_t figures = std::accumulate(widths.begin() + 1, widths.end(), std::size_t{0});
  widths[0] = std::min(widths[0], page_width - std::min(figures, page_width));
  return widths;
}

std::string fit_to_page(const std::string& label) {
  if (display_width(label) <= page_width) return label;
  // Names differ at the start (the maker) and at the end (the version).
  return keep_start(label, page_width / 2) + keep_end(label, page_width / 2);
}

std::string render_row(const Row& row, const std::vector<std::size_t>& widths) {
  std::string line = fit_to_page(row[0]);
  const std::size_t label_width = display_width(line);
  if (label_width > widths[0]) {
    line.append("\n").append(widths[0], ' ');
  } else {
    line.append(widths[0] - label_width, ' ');
  }
  for (std::size_t column = 1; column < row.size(); ++column) {
    line.append(widths[column] - display_width(row[column]), ' ').append(row[column]);
  }
  return line;
}

}  // namespace

std::string render_table(const std::vector<Row>& rows, Palette palette) {
  const std::vector<std::size_t> widths = column_widths(rows);
  std::string table;
  for (const Row& row : rows) {
    const std::string line = render_row(row, widths);
    table.append(table.empty() ? palette.paint(Tone::strong, line) : line).append("\n");
  }
  return table;
}

}  // namespace holdform::report
