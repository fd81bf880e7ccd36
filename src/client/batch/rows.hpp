#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/files.hpp"
#include "holdform/json.hpp"
#include "records/log_reader.hpp"

namespace holdform::batch {

/// The records of a file of prompts or questions. Unlike in a log, one that cannot be read throws
/// FileError, which names its line.
class Rows {
 public:
  /// Messages call the file `name`. The header of a table must have the first of `columns`.
  Rows(const std::filesystem::path& path, std::string name, const std::vector<std::string>& columns,
       const std::string& encoding);

  /// An object, which lives until the next call.
  [[nodiscard]] std::optional<json::Value> next();

  [[nodiscard]] std::size_t line() const { return line_; }
  /// An error at the line of the last record.
  [[nodiscard]] FileError fault(const std::string& problem) const;
  /// At the end: a message for each row and each sheet that was passed over.
  [[nodiscard]] std::vector<std::string> left_out() const;

 private:
  [[nodiscard]] bool has_entry();
  [[nodiscard]] json::Value read_entry();
  /// Empty for a row of data.
  [[nodiscard]] std::string_view why_left_out(json::Value row);
  [[nodiscard]] bool is_totals(json::Value row);

  std::string name_;
  records::LogReader reader_;
  records::Batch entries_;
  std::size_t next_entry_ = 0;
  std::string place_;  // The file, with the sheet.
  std::size_t line_ = 0;
  std::string text_;  // A copy, which outlives a look at the next batch.
  json::Document document_;
  std::size_t filled_before_ = 0;  // Cells of the record before.
  std::vector<std::string> left_out_;
};

}  // namespace holdform::batch
