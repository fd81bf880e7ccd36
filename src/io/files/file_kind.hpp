// Files that are not text. The engine tells them apart, and leaves reading them to a host with
// libraries for that, such as the Python package.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace holdform::files {

struct FileKind {
  /// As in the name of the extra, `holdform[pdf]`.
  std::string_view name;
  /// What a user of a program with no converter is told.
  std::string_view advice;
};

/// By the first bytes, whatever the file is called. Nothing for text, and for unknown kinds.
[[nodiscard]] std::optional<FileKind> kind_of(std::string_view content);

/// Gives the UTF-8 text of a whole file, or throws std::invalid_argument with what to do instead.
/// Any thread may call it.
using Converter = std::function<std::string(FileKind kind, std::string_view content)>;

/// The one of this process. It refuses every kind with its advice, until a host replaces it, which
/// must be before any file is read.
[[nodiscard]] Converter& host_converter();

// Tables may be larger than memory, and so are converted a piece at a time.

/// Parquet or xlsx, by the first bytes.
[[nodiscard]] std::optional<FileKind> table_kind_of(std::string_view head);

/// Opens a cell of a workbook that has no value, and is followed by the reason. XML cannot hold it.
inline constexpr std::string_view no_value_mark = "\xEF\xBF\xBF";

/// Whole rows: JSONL from Parquet, and CSV from a workbook.
struct TablePiece {
  /// Empty if there is only one.
  std::string sheet;
  std::string text;
  bool ends_sheet = false;
};

/// Gives the next piece, and nothing at the end.
using TablePieces = std::function<std::optional<TablePiece>()>;
/// It and its pieces fail, and may be called, as a Converter.
using TableReader = std::function<TablePieces(FileKind kind, const std::filesystem::path& file)>;

/// As host_converter().
[[nodiscard]] TableReader& host_table_reader();

}  // namespace holdform::files
