#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "holdform/files.hpp"

namespace holdform::files {

/// A file or pipe that is read once, from start to end. Every fault throws FileError.
class Input {
 public:
  /// "-" is standard input.
  explicit Input(const std::filesystem::path& path);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  /// What messages call the file.
  [[nodiscard]] const std::string& name() const { return name_; }

  [[nodiscard]] bool is_standard_input() const { return name_ == "<stdin>"; }

  /// Nothing unless it is a regular file.
  [[nodiscard]] std::optional<std::size_t> size() const;

  /// Fills the start of `buffer`, and returns how many bytes that took; 0 at the end.
  [[nodiscard]] std::size_t read(std::span<char> buffer);

  /// Reads until the end, or until `bytes` is longer than `limit`.
  void append_to(std::string& bytes, std::size_t limit);

  /// The text as UTF-8, without its byte order mark. Reading stops soon after `limit` bytes, so
  /// that a longer result means "too long" and is not whole.
  [[nodiscard]] std::string read_text(std::size_t limit, std::string_view encoding = {});

 private:
  std::string name_;
  int descriptor_;
};

/// What came through a pipe, for a reader that must go back. It has no name on the disk.
class TemporaryCopy {
 public:
  /// Holds `head`, and then what `read` gives until that is nothing. Throws FileError.
  TemporaryCopy(const std::string& name, std::string_view head,
                const std::function<std::size_t(std::span<char>)>& read);

  /// A path at which to read it from its start.
  [[nodiscard]] std::filesystem::path rewound() const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::unique_ptr<std::FILE, Close> file_;
};

/// Throws the FileError that opening `path` would, before any long work. A pipe is not disturbed.
void require_readable(const std::filesystem::path& path);

/// The regular file at `relative`, unless that leads out of `folder`, be it through a link.
[[nodiscard]] std::optional<std::filesystem::path> file_inside(const std::filesystem::path& folder,
                                                               std::string_view relative);

/// The error for the system call that just failed.
[[nodiscard]] FileError system_error(const std::filesystem::path& file, std::string_view action);

}  // namespace holdform::files
