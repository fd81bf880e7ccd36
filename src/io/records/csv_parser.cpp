#include "records/csv_parser.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace holdform::records {

CsvParser::CsvParser(char separator, std::function<void(const Row&)> take)
    : separator_(separator), take_(std::move(take)) {
  // Blank lines are reported too, so that `raw_` starts where its row does.
  csv_init(&parser_, CSV_REPALL_NL);
  csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  csv_set_blk_size(&parser_, std::size_t{1} << 20);
}

CsvParser::~CsvParser() {
  csv_free(&parser_);
}

void CsvParser::feed(std::string_view text) {
  while (!text.empty()) {
    const auto* const end =
        std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view piece = text.substr(0, std::size_t(end - text.begin()) + 1);
    text.remove_prefix(piece.size());
    if (raw_.empty()) row_.line = line_;
    raw_ += piece;
    if (csv_parse(&parser_, piece.data(), piece.size(), add_cell, end_row, this) != piece.size()) {
      throw std::bad_alloc();
    }
    if (piece.back() == '\r' || (piece.back() == '\n' && !(after_return_ && piece.size() == 1))) {
      ++line_;
    }
    after_return_ = piece.back() == '\r';
  }
}

void CsvParser::finish() {
  csv_fini(&parser_, add_cell, end_row, this);
}

void CsvParser::add_cell(void* text, std::size_t size, void* self) {
  std::string& cell = static_cast<CsvParser*>(self)->row_.cells.emplace_back();
  if (size != 0) cell.assign(static_cast<const char*>(text), size);
}

void CsvParser::end_row(int /*terminator*/, void* self) {
  CsvParser& parser = *static_cast<CsvParser*>(self);
  Row& row = parser.row_;
  row.well_quoted = parser.is_well_quoted();
  ++row.number;
  row.width = row.cells.size();
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  if (!row.cells.empty()) parser.take_(row);
  row.cells.clear();
  parser.raw_.clear();
}

/// A quoted cell must take exactly the room that its text needs with every quote doubled.
bool CsvParser::is_well_quoted() const {
  std::size_t at = 0;
  for (const std::string& cell : row_.cells) {
    at = raw_.find_first_not_of(separator_ == '\t' ? " " : " \t", at);
    if (at == std::string::npos) break;
    if (raw_[at] == '"') {
      at += 1 + cell.size() + std::size_t(std::count(cell.begin(), cell.end(), '"'));
      if (at >= raw_.size() || raw_[at] != '"') return false;
    }
    at = std::min(raw_.find(separator_, at), raw_.size()) + 1;
  }
  return true;
}

}  // namespace holdform::records
