// The `--html` of `check` and `extract`.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "cli/command.hpp"
#include "review/page.hpp"

namespace holdform::cli {

/// Every fault throws FileError.
class ReviewFile {
 public:
  [[nodiscard]] Option option();
  [[nodiscard]] bool is_wanted() const { return !path_.empty(); }

  // These two write nothing, and belong before any costly work.

  /// Throws if the page would replace a file that the command reads or writes.
  void keep_off(std::span<const std::filesystem::path> files) const;
  /// Throws if the page could not be written, or would replace something that is not a page.
  void require_writable() const;

  /// Writes the file whole, or leaves it as it was.
  void write(const review::Page& page) const;

 private:
  std::string path_;
};

}  // namespace holdform::cli
