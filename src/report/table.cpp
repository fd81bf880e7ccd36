#include "report/table.hpp"

#include <algorithm>
#include <numeric>

namespace holdform::report {

namespace {

constexpr std::size_t gap = 2;
constexpr std::string_view indent = "  ";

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
  constexpr std::size_t room = page_width - indent.size();
  if (display_width(label) <= room) return label;
  // Names differ at the start (the maker) and at the end (the version).
  return keep_start(label, room / 2) + keep_end(label, room / 2);
}

std::string figures(const Row& row, const std::vector<std::size_t>& widths) {
  std::string text;
  for (std::size_t column = 1; column < row.size(); ++column) {
    text.append(widths[column] - display_width(row[column]), ' ').append(row[column]);
  }
  return text;
}

/// The figures stand beside the words of the label that fit, or else below its first word.
std::string render_row(const Row& row, const std::vector<std::size_t>& widths) {
  const std::string label = shortened(row[0]);
  std::string_view first = label;
  while (display_width(first) > widths[0] && first.find(' ') != std::string_view::npos) {
    first = first.substr(0, first.rfind(' '));
  }
  const std::string rest =
      first == label ? "" : std::string(indent).append(label, first.size() + 1);

  const auto beside_figures = [&](std::string_view text) {
    return std::string(text).append(widths[0] - display_width(text), ' ') + figures(row, widths);
  };
  if (display_width(first) <= widths[0]) {
    return beside_figures(first) + (rest.empty() ? "" : "\n") + rest;
  }
  if (display_width(rest) <= widths[0]) return std::string(first) + "\n" + beside_figures(rest);
  return label + "\n" + beside_figures("");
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
