#pragma once

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <set>
#include <span>
#include <string_view>
#include <utility>

namespace holdform::files {

/// Writes and flushes. Throws FileError on a closed pipe or a full disk.
void write_standard_output(std::string_view text);

/// Where a write to `path` lands, also through a link to a file that does not exist yet.
[[nodiscard]] std::filesystem::path with_links_followed(const std::filesystem::path& path);

/// Files, known under any of their names. "-" is standard input.
class FileSet {
 public:
  explicit FileSet(std::span<const std::filesystem::path> paths);

  [[nodiscard]] bool contains(const std::filesystem::path& path) const;

 private:
  std::set<std::pair<std::uint64_t, std::uint64_t>> inodes_;  // Each after its device.
};

/// A file that appears whole or not at all: it is written beside its target, and takes the
/// target's place on commit(). A device, a pipe or standard error is written directly. Every fault
/// throws FileError.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Throws if committing would replace one of `inputs`.
  void protect(const FileSet& inputs) const;
  void write(std::string_view text);
  /// Ends the writing and frees the descriptor, but leaves the target as it is.
  void close();
  void commit();

  /// Removes every file that is not yet committed. A signal handler may call this.
  static void remove_drafts() noexcept;

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void open_draft(std::filesystem::file_status target);

  std::filesystem::path path_;
  std::filesystem::path target_;  // The path with its links followed.
  std::filesystem::path draft_;   // Empty if there is nothing to rename or remove.
  std::unique_ptr<std::FILE, Close> file_;
  std::atomic<OutputFile*> older_ = nullptr;  // The next in the list of all that are open.
};

}  // namespace holdform::files
