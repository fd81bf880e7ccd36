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

#include "io/entry.hpp"

namespace holdform::io {

/// Owns the text of its entries, so it may move to another thread and outlive the reader.
struct Batch {
  std::vector<Entry> entries;
  std::vector<char> text;
  std::shared_ptr<const std::string> file;
};

class ByteStream;
class Splitter;

/// Every fault of the file as a whole, such as a corrupt archive, throws FileError.
class LogReader {
 public:
  /// "-" is standard input. `fields` helps to find the header of a table.
  LogReader(const std::filesystem::path& path, FieldMap fields);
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

 private:
  /// Reads more into `text`, behind what was left over.
  [[nodiscard]] std::string_view read_on(std::vector<char>& text);

  FieldMap fields_;
  std::unique_ptr<ByteStream> bytes_;
  std::unique_ptr<Splitter> splitter_;
  std::shared_ptr<const std::string> name_;
  std::string left_over_;
  bool ended_ = false;
};

/// Replaces each folder by the logs in it and below it, sorted, without hidden files, files of
/// other kinds and JSON Schemas. A file that is reached twice is listed once. Throws FileError
/// for a path that cannot be read, or a folder without a log.
[[nodiscard]] std::vector<std::filesystem::path> find_logs(
    const std::vector<std::filesystem::path>& paths);

}  // namespace holdform::io
