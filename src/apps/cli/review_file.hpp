// The `--html` of `check` and `extract`.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "cli/command.hpp"
#include "review/page.hpp"

namespace holdform::cli {

/// Every fault throws FileError.
class ReviewFile {
 public:
  [[nodiscard]] Option option();
  [[nodiscard]] bool is_wanted() const { return !path_.empty(); }

  /// Throws if the page could not be written, or would replace one of the command's `other_files`
  /// or anything else that is not a page. It writes nothing, and belongs before any costly work.
  void protect(std::span<const std::filesystem::path> other_files) const;

  /// Writes the file whole, or leaves it as it was.
  void write(const review::Page& page) const;
  /// The page for one result, which is given as JSON text.
  void write(std::string_view name, std::string_view result, std::string_view source) const;

 private:
  std::string path_;
};

}  // namespace holdform::cli
