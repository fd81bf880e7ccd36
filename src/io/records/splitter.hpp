#pragma once

#include <memory>
#include <string>
#include <string_view>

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

/// For JSONL, from the line of that number on.
[[nodiscard]] std::unique_ptr<Splitter> line_splitter(std::size_t first_line);

// Each looks at the first megabyte of a file.

/// For JSONL, an array or a run of objects; null unless `head` opens like one. With
/// `after_other_text`, any line of it may.
[[nodiscard]] std::unique_ptr<Splitter> json_splitter(std::string_view head, bool after_other_text);

/// For CSV and TSV; null unless a header names a column that can hold responses.
[[nodiscard]] std::unique_ptr<Splitter> table_splitter(std::string_view head,
                                                       const FieldMap& fields,
                                                       const std::string& file);
/// Why table_splitter gave null.
[[nodiscard]] std::string why_no_table(std::string_view head, const FieldMap& fields);

}  // namespace holdform::records
