#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "files/file_kind.hpp"
#include "files/input.hpp"
#include "records/log_reader.hpp"
#include "records/splitter.hpp"

namespace holdform::records {

/// A Parquet file or a workbook, whose text comes from files::host_table_reader(). Every fault
/// throws FileError.
class TableFile {
 public:
  /// `head` is what has been taken from `bytes`.
  TableFile(files::FileKind kind, ByteStream& bytes, std::string_view head, std::string name);

  /// Adds the entries of one piece, which may be none. False at the end.
  [[nodiscard]] bool read(const FieldMap& fields, Batch& batch);

  /// The sheets so far that have text, but no header with the wanted column.
  [[nodiscard]] const std::vector<std::string>& other_sheets() const { return other_sheets_; }

 private:
  [[nodiscard]] std::optional<files::TablePiece> next_piece();
  void open_sheet(const files::TablePiece& piece, const FieldMap& fields);

  files::FileKind kind_;
  std::string name_;
  std::optional<files::TemporaryCopy> copy_;  // Both formats are read from their end.
  files::TablePieces pieces_;
  std::shared_ptr<const std::string> sheet_;  // Its name in messages. Null between two sheets.
  std::unique_ptr<Splitter> splitter_;        // Null in a sheet that is passed over.
  std::vector<std::string> other_sheets_;
  std::string why_none_;
  bool has_table_ = false;
};

}  // namespace holdform::records
