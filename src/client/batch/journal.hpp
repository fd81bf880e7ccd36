#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "batch/line_file.hpp"
#include "exchange/exchange.hpp"

namespace holdform::batch {

/// Every answer received, as docs/extract/journal.md describes. Several processes may share one.
/// Every fault throws FileError.
class Journal {
 public:
  /// Refuses a file that is neither a journal nor another log of the same layout.
  explicit Journal(const std::filesystem::path& path);

  /// `member`, such as `"a":1`, goes into the line: it is what a job needs for resuming.
  [[nodiscard]] static std::string line_for(const exchange::Attempt& attempt,
                                            std::string_view member);
  /// Writes that line.
  void record(const exchange::Attempt& attempt, std::string_view member = {});
  void sync() { file_.sync(); }

  /// Oldest first, each as text and parsed. What a kill or a power cut has damaged is passed over.
  void for_each_line(const std::function<void(std::string_view, json::Value)>& take) const;
  /// The same, each with its place for `read`.
  void for_each_placed_line(
      const std::function<void(std::string_view, json::Value, LineFile::Place)>& take) const;
  [[nodiscard]] std::string read(LineFile::Place place) const {
    return file_.read(place.offset, place.size);
  }

 private:
  void repair_last_line();

  LineFile file_;
};

}  // namespace holdform::batch
