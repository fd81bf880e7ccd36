// Cuts a log of any container into batches, on one thread, for other threads to parse.
//
//   LogReader reader(path, fields);
//   for (Batch batch; reader.next(batch);) {
//     for (const Entry& entry : batch.entries) {
//       record.read(entry);
//       do use(record); while (record.next());
//     }
//   }
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "records/entry.hpp"

namespace holdform::records {

/// Owns the text of its entries, so it may move to another thread and outlive the reader.
struct Batch {
  std::vector<Entry> entries;
  std::vector<char> text;
  std::shared_ptr<const std::string> file;
};

/// Whole lines of JSONL that are already in memory, such as a part of a file.
struct Lines {
  /// What examples and messages call the file.
  std::string name;
  std::size_t first_line = 1;
  std::string_view text;
};

class ByteStream;
class Splitter;
class TableFile;

/// Every fault of the file as a whole, such as a corrupt archive, throws FileError.
class LogReader {
 public:
  /// "-" is standard input. `fields` helps to find the header of a table. A relative path starts
  /// from `folder`, which the entries do not name. `encoding` is that of text with no byte order
  /// mark.
  LogReader(const std::filesystem::path& path, FieldMap fields,
            const std::filesystem::path& folder = {}, std::string encoding = {});
  /// The text must outlive the reader and its batches.
  explicit LogReader(const Lines& lines);
  LogReader(const LogReader&) = delete;
  LogReader& operator=(const LogReader&) = delete;
  ~LogReader();

  /// Fills `batch` with about 1 MB of entries, reusing its memory. False at the end.
  [[nodiscard]] bool next(Batch& batch);

  [[nodiscard]] const std::string& name() const { return *name_; }
  /// Bytes of the file as it is stored, compressed or not.
  [[nodiscard]] std::uint64_t bytes_consumed() const;
  /// Nothing for a pipe.
  [[nodiscard]] std::optional<std::uint64_t> total_bytes() const;
  /// After a batch: whether the file is plain JSONL in UTF-8, whose parts can be read as `Lines`.
  [[nodiscard]] bool is_divisible() const;
  /// At the end: the sheets of a workbook that were passed over, as they lack the wanted column.
  [[nodiscard]] std::vector<std::string> other_sheets() const;

 private:
  /// The start of the text. Nothing if it turns out to be a `table_file_`.
  [[nodiscard]] std::string_view read_head(std::vector<char>& text);
  void cut_text(Batch& batch);
  /// Reads more into `text`, behind what was left over.
  [[nodiscard]] std::string_view read_on(std::vector<char>& text);
  [[nodiscard]] std::string_view take_lines();

  FieldMap fields_;
  std::string encoding_;
  std::unique_ptr<ByteStream> bytes_;  // Null for lines in memory.
  std::unique_ptr<TableFile> table_file_;
  std::string_view lines_;
  std::size_t lines_taken_ = 0;  // In bytes.
  std::unique_ptr<Splitter> splitter_;
  std::shared_ptr<const std::string> name_;
  std::string left_over_;
  bool started_ = false;
  bool has_entries_ = false;
  bool is_data_frame_ = false;
  bool ended_ = false;
};

/// Such as "calls.jsonl", "calls.csv.zst", "calls.log.2.gz" or "calls.jsonl-20260131".
[[nodiscard]] bool is_named_like_a_log(std::filesystem::path file);

/// Replaces each folder by the logs in it and below it, sorted, without hidden files, files of
/// other kinds and JSON Schemas. A file that is reached twice is listed once. Throws FileError
/// for a path that cannot be read, or a folder without a log.
[[nodiscard]] std::vector<std::filesystem::path> find_logs(
    const std::vector<std::filesystem::path>& paths);

}  // namespace holdform::records
