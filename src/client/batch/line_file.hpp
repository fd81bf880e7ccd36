#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace holdform::batch {

/// A file that grows by whole lines, each handed to the system at once, so that a kill loses
/// none. A missing file is made. Every fault throws FileError.
class LineFile {
 public:
  /// Where a text stands in the file, so that it need not be kept in memory.
  struct Place {
    std::uint64_t offset = 0;
    std::size_t size = 0;
  };

  struct Line {
    std::string_view text;
    std::size_t number;
    std::uint64_t offset;
    /// False for a last line that has no line end.
    bool ended;

    /// Of a stretch of `text`.
    [[nodiscard]] Place place_of(std::string_view part) const {
      return {offset + std::uint64_t(part.data() - text.data()), part.size()};
    }
  };

  explicit LineFile(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// A pipe or device can only be appended to.
  [[nodiscard]] bool is_regular() const { return regular_; }
  [[nodiscard]] bool is_new() const { return new_; }
  [[nodiscard]] std::uint64_t size() const;

  // The lock is among processes, and ends with the process. These suit std::lock_guard.
  void lock();
  /// Also false if the path has meanwhile come to name another file.
  [[nodiscard]] bool try_lock();
  void unlock();

  void for_each_line(const std::function<void(const Line&)>& take) const;
  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t count) const;
  /// What follows the last line end.
  [[nodiscard]] std::string unended_line() const;

  /// Adds the line and a line end; or, as on a full disk, nothing.
  void append(std::string line);
  /// Waits until what was appended would survive a power cut.
  void sync();
  void truncate(std::uint64_t size);
  /// Takes the place of the file by one without some of its lines, at a stroke and locked.
  void keep_lines(const std::function<bool(const Line&)>& wanted);

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  [[nodiscard]] int descriptor() const { return ::fileno(file_.get()); }

  std::filesystem::path path_;
  bool new_;
  bool regular_;
  bool unsynced_ = false;
  std::unique_ptr<std::FILE, Close> file_;
};

/// After a power cut, what was never stored reads as zeros, and line ends are lost with it. These
/// are the stretches of a line that were stored; they may be whole lines, or parts.
[[nodiscard]] std::vector<std::string_view> parts_between_zeros(std::string_view line);

/// Whether `text` is the start of JSON that begins with `opening`, and whose writing was cut off.
[[nodiscard]] bool is_torn(std::string_view text, std::string_view opening);

}  // namespace holdform::batch
