#include "records/table_file.hpp"

#include <span>
#include <stdexcept>
#include <utility>

#include "records/byte_stream.hpp"
#include "records/no_table.hpp"

namespace holdform::records {

TableFile::TableFile(files::FileKind kind, ByteStream& bytes, std::string_view head,
                     std::string name)
    : kind_(kind), name_(std::move(name)) {
  std::filesystem::path path = bytes.input().name();
  if (bytes.is_packed() || bytes.input().is_standard_input() || !bytes.input().size()) {
    path = copy_.emplace(name_, head, [&](std::span<char> block) { return bytes.fill(block); })
               .rewound();
  }
  try {
    pieces_ = files::host_table_reader()(kind, path);
  } catch (const std::invalid_argument& error) {
    throw FileError(name_, error.what());
  }
}

bool TableFile::read(const FieldMap& fields, Batch& batch) {
  const std::optional<files::TablePiece> piece = next_piece();
  if (!piece) {
    if (!has_table_ && !why_none_.empty()) throw NoTable(name_, why_none_);
    return false;
  }
  if (!sheet_) open_sheet(*piece, fields);
  batch.file = sheet_;
  if (splitter_) {
    batch.text.assign(piece->text.begin(), piece->text.end());
    // A piece ends with a row, so nothing is left over.
    static_cast<void>(
        splitter_->cut({batch.text.data(), batch.text.size()}, piece->ends_sheet, batch));
  }
  if (piece->ends_sheet) sheet_.reset();
  return true;
}

std::optional<files::TablePiece> TableFile::next_piece() {
  try {
    return pieces_();
  } catch (const std::invalid_argument& error) {
    throw FileError(name_, error.what());
  }
}

void TableFile::open_sheet(const files::TablePiece& piece, const FieldMap& fields) {
  sheet_ =
      std::make_shared<std::string>(piece.sheet.empty() ? name_ : name_ + '[' + piece.sheet + ']');
  splitter_ = kind_.name == "parquet" ? line_splitter(1)
                                      : table_splitter(piece.text, fields, *sheet_, Table::sheet);
  has_table_ = has_table_ || splitter_;
  if (splitter_ || piece.text.find_first_not_of("\",\n") == std::string::npos) return;
  other_sheets_.push_back(piece.sheet);
  if (why_none_.empty()) why_none_ = why_no_table(piece.text, fields, Table::sheet);
}

}  // namespace holdform::records
