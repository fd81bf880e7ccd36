#include "evidence/cells.hpp"

#include <algorithm>
#include <optional>

#include "evidence/vocabulary.hpp"
#include "text/strings.hpp"

namespace holdform::evidence {
namespace {

constexpr std::size_t most_words_in_row = 120;
constexpr std::size_t most_bytes_in_row = 1200;
constexpr int most_rows_down = 4;
constexpr std::size_t most_words_between_pages = 30;

struct Cell {
  std::uint32_t first;
  std::uint32_t end;
  std::size_t left;  // In columns.
  std::size_t right;
};

struct Row {
  std::vector<Cell> cells;
  /// Whether spaces keep its columns in place. Some converters shorten each gap to a tab or two
  /// spaces.
  bool is_padded = false;
};

/// The line whose first word is `first`.
std::optional<Row> read_row(const Words& words, std::size_t first) {
  const std::size_t indent = std::min<std::size_t>(words[first].begin, most_bytes_in_row);
  const std::string_view before = words.text().substr(words[first].begin - indent, indent);
  const std::size_t start = words[first].begin - indent + (before.find_last_of("\n\r\f") + 1);
  std::size_t offset = start;
  std::size_t column = 0;
  const auto column_at = [&](std::size_t later) {
    column += text::count_code_points(words.text().substr(offset, later - offset));
    offset = later;
    return column;
  };
  Row row;
  for (auto index = std::uint32_t(first); index < words.size(); ++index) {
    const Gap gap = words.gap_before(index);
    if (index > first && gap.lines > 0) break;
    if (index - first > most_words_in_row || words[index].end - start > most_bytes_in_row) {
      return std::nullopt;
    }
    if (index == first || gap.is_wide) {
      row.cells.push_back({index, index, column_at(words[index].begin), 0});
    }
    row.cells.back().end = index + 1;
    row.cells.back().right = column_at(words[index].end);
  }
  row.is_padded = words.text().substr(start, offset - start).find("    ") != std::string_view::npos;
  return row;
}

bool has_negation(const Words& words, std::size_t first, std::size_t end) {
  for (; first < end; ++first) {
    if (is_negation(words.folded(first))) return true;
  }
  return false;
}

void add_next_page(const Words& words, std::size_t index, std::vector<Continuation>& found) {
  const std::size_t end = std::min(words.size(), index + most_words_between_pages);
  bool has_turned = false;
  for (std::size_t at = index; at < end; ++at) {
    const Gap gap = words.gap_before(at);
    has_turned |= gap.ends_page;
    if (at == index || !has_turned || gap.lines == 0) continue;
    if (has_negation(words, index, at)) return;
    found.push_back({std::uint32_t(at), 8});
  }
}

/// Cells that are full may be only one space apart, which shows best after a number.
void add_crowded_cells(const Words& words, const Row& row, std::vector<Continuation>& found) {
  for (const Cell& cell : row.cells) {
    for (std::uint32_t at = cell.first + 1; at < cell.end; ++at) {
      if (is_negation(words.folded(at - 1))) break;
      if (words.is_digits(at - 1) && words.gap_before(at).is_one_space() &&
          !(words.is_digits(at) && words.letters(at) == 3)) {
        found.push_back({at, 8});
      }
    }
  }
}

void add_cells_below(const Words& words, std::size_t index, std::vector<Continuation>& found) {
  std::size_t first = index - 1;
  for (; first > 0 && words.gap_before(first).lines == 0; --first) {
    if (index - first > most_words_in_row) return;
  }
  const auto row = read_row(words, first);
  if (!row) return;
  const auto cell = std::ranges::find(row->cells, index, &Cell::end);
  if (cell == row->cells.end()) return;
  const auto position = std::size_t(cell - row->cells.begin());
  const bool is_in_table = row->cells.size() > 1;
  // Two spaces in prose must not hide a word.
  if (position + 1 < row->cells.size() && is_negation(words.folded(index))) return;

  std::size_t next = row->cells.back().end;
  bool has_passed_lone_cell = false;
  for (int down = 0; down < most_rows_down && next < words.size(); ++down) {
    if (words.gap_before(next).lines > 2) return;
    const auto below = read_row(words, next);
    if (!below) return;
    const std::vector<Cell>& cells = below->cells;
    if (row->is_padded || below->is_padded) {
      const auto under = std::ranges::find_if(cells, [&](const Cell& other) {
        return other.left <= cell->right && cell->left <= other.right;
      });
      if (under != cells.end()) {
        if (!has_passed_lone_cell) found.push_back({under->first, 2});
        return;
      }
    } else if (is_in_table && cells.size() == row->cells.size()) {
      found.push_back({cells[position].first, down == 0 ? 2U : 5U});
      if (down == 0) return;
    } else {
      if (is_in_table || cells.size() > 1 || !has_passed_lone_cell) {
        for (const Cell& other : cells)
          found.push_back({other.first, has_passed_lone_cell ? 5U : 3U});
      }
      if (down == 0 && is_in_table && cells.size() > 1) add_crowded_cells(words, *below, found);
      if (cells.size() == 1 && has_negation(words, next, cells.back().end)) return;
      has_passed_lone_cell |= cells.size() == 1;
    }
    next = cells.back().end;
  }
}

}  // namespace

std::vector<Continuation> continuations(const Words& words, std::size_t index) {
  std::vector<Continuation> found;
  add_cells_below(words, index, found);
  if (words.gap_before(index).lines > 0) add_next_page(words, index, found);
  std::erase_if(found, [&](const Continuation& one) { return one.word == index; });
  return found;
}

}  // namespace holdform::evidence
