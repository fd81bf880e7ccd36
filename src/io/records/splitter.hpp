#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "records/log_reader.hpp"

namespace holdform::records {

/// Finds where the entries of one kind of container begin and end.
class Splitter {
 public:
  virtual ~Splitter() = default;

  /// Adds the whole entries of `text`, which lies in `batch.text`, and returns the unfinished
  /// rest, to be offered again with more behind it. With `last`, no more will come.
  [[nodiscard]] virtual std::string_view cut(std::string_view text, bool last, Batch& batch) = 0;
  /// Whether every line end parts two entries.
  [[nodiscard]] virtual bool cuts_at_lines() const { return false; }
};

/// Collects entries that are not in the file as they stand, such as rows written as objects.
class Rewriter {
 public:
  /// Makes an entry of what was added to `text` since the last.
  void end_entry(std::size_t line, Entry::Form form, std::size_t lost_bytes = 0);
  /// If there are entries, their text takes the place of the batch's.
  void move_to(Batch& batch);

  std::string text;

 private:
  struct Written {
    std::size_t end;
    std::size_t line;
    Entry::Form form;
    std::size_t lost_bytes;
  };

  std::vector<Written> written_;
};

/// The length of the value that opens `text`, or npos if it goes on. A damaged one ends before
/// the next line that opens an object no deeper than `indent`, so that it costs no neighbour.
[[nodiscard]] std::size_t length_of_value(std::string_view text, std::size_t indent);

/// The names of the column that can hold responses.
[[nodiscard]] std::vector<std::string> response_columns(const FieldMap& fields);

/// If the only entry of `batch` is a data frame, replaces it by the rows, numbered as lines.
[[nodiscard]] bool unfold_data_frame(Batch& batch, const FieldMap& fields);

/// For JSONL, from the line of that number on.
[[nodiscard]] std::unique_ptr<Splitter> line_splitter(std::size_t first_line);

// Each looks at the first megabyte of a file.

/// For JSONL, an array or a run of objects; null unless `head` opens like one. With
/// `after_other_text`, any line of it may.
[[nodiscard]] std::unique_ptr<Splitter> json_splitter(std::string_view head, bool after_other_text);

/// For lines with a logger's prefix; null unless `head` has some, and JSON too.
[[nodiscard]] std::unique_ptr<Splitter> logger_splitter(std::string_view head);

enum class Table : std::uint8_t {
  text,
  sheet,  // The CSV of a files::TablePiece. Its rows are numbered, and not its lines.
};

/// For CSV and TSV; null unless a header names a column that can hold responses.
[[nodiscard]] std::unique_ptr<Splitter> table_splitter(std::string_view head,
                                                       const FieldMap& fields,
                                                       const std::string& file, Table kind);
/// Why table_splitter gave null.
[[nodiscard]] std::string why_no_table(std::string_view head, const FieldMap& fields, Table kind);

}  // namespace holdform::records
