#include "records/totals.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "json/cursor.hpp"
#include "text/strings.hpp"

namespace holdform::records {

namespace {

/// Such as "Total", "TOTAL:", "Total (3 rows)" and "Total: 12".
bool is_label_of_totals(std::string_view cell) {
  const std::string label = text::lowered(cell.substr(0, cell.find_first_of(":(")));
  const std::string_view rest = cell.substr(label.size());
  if (rest.size() > 16 || rest.find_first_of("+*=?") != std::string_view::npos) return false;
  return text::is_one_of(
      text::trimmed(label),
      {"total",         "totals",      "grand total",    "subtotal", "sub-total", "sum",
       "summe",         "gesamt",      "gesamtergebnis", "totale",   "totaal",    "total general",
       "total général", "total geral", "summa",          "suma",     "razem",     "toplam",
       "Итого",         "Всего",       "合計",           "総計",     "合计",      "总计",
       "합계",          "총계"});
}

/// With a currency or a short unit, in any way of writing numbers.
bool is_figure(json::Value cell) {
  const std::string_view written = cell.string();
  return cell.is_number() || written == "-" ||
         (std::ranges::any_of(written, text::is_digit) && text::count_code_points(written) <= 24 &&
          std::ranges::count_if(written, text::is_letter) <= 5);
}

bool is_unit(std::string_view cell) {
  const bool is_bracketed = (cell.starts_with('(') && cell.ends_with(')')) ||
                            (cell.starts_with('[') && cell.ends_with(']'));
  return (is_bracketed && cell.size() <= 12 && std::ranges::none_of(cell, text::is_digit)) ||
         text::is_one_of(cell, {"-", "#", "%", "$", "€", "£", "¥", "₩", "USD", "EUR", "GBP", "s",
                                "ms", "kg", "tokens"});
}

}  // namespace

bool is_blank_cell(json::Value cell) {
  return cell.is_null() || (cell.is_string() && text::is_blank_text(cell.string()));
}

bool looks_like_units(json::Value row) {
  std::size_t blanks = 0;
  for (const json::Member cell : row.members()) {
    if (is_blank_cell(cell.value)) {
      ++blanks;
    } else if (!is_unit(cell.value.string())) {
      return false;
    }
  }
  return blanks > 0 && blanks < row.size();
}

bool looks_like_totals(json::Value row) {
  bool is_labelled = false;
  for (const json::Member cell : row.members()) {
    if (is_blank_cell(cell.value)) continue;
    if (is_labelled) {
      if (!is_figure(cell.value) || json::same_name(cell.name(), "id")) return false;
    } else {
      is_labelled = is_label_of_totals(cell.value.string());
      // A column with no name holds the numbers of the rows.
      if (!is_labelled && !cell.name().empty()) return false;
    }
  }
  return is_labelled && row.size() > 1;
}

}  // namespace holdform::records
