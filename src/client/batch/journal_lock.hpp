#pragma once

#include <unistd.h>

#include <filesystem>
#include <optional>

#include "batch/line_file.hpp"
#include "holdform/files.hpp"

namespace holdform::batch {

/// Keeps a second process from paying for the same calls. The journal's own lock is taken for each
/// line, so this one is on a file beside it.
class JournalLock {
 public:
  explicit JournalLock(const std::filesystem::path& journal) {
    if (!std::filesystem::is_regular_file(journal)) return;
    if (!file_.emplace(std::filesystem::canonical(journal) += ".holdform-lock").try_lock()) {
      throw FileError(journal, "another process is writing to it");
    }
  }
  ~JournalLock() {
    if (file_) ::unlink(file_->path().c_str());
  }

 private:
  std::optional<LineFile> file_;
};

}  // namespace holdform::batch
