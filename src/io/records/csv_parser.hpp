#pragma once

#include <csv.h>

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace holdform::records {

struct Row {
  /// Without the empty cells at its end, and so never all empty.
  std::vector<std::string> cells;
  /// With them.
  std::size_t width = 0;
  std::size_t line = 0;
  /// As a spreadsheet counts rows, if lines end in a line feed alone.
  std::size_t number = 0;
  /// False if a quote is stray or never closed, so that the cells may be wrong.
  bool well_quoted = true;
};

/// libcsv, with line numbers and a check of the quotes that it forgives.
class CsvParser {
 public:
  CsvParser(char separator, std::function<void(const Row&)> take);
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;
  ~CsvParser();

  void feed(std::string_view text);
  void finish();
  /// Bytes of the row that has not ended yet.
  [[nodiscard]] std::size_t pending() const { return raw_.size(); }

 private:
  static void add_cell(void* text, std::size_t size, void* self);
  static void end_row(int terminator, void* self);
  [[nodiscard]] bool is_well_quoted() const;

  csv_parser parser_{};
  char separator_;
  std::function<void(const Row&)> take_;
  Row row_;
  std::string raw_;
  std::size_t line_ = 1;
  bool after_return_ = false;
};

}  // namespace holdform::records
