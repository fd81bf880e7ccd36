#pragma once

#include <string>
#include <utility>

#include "holdform/files.hpp"

namespace holdform::records {

/// A file is neither JSON nor a table with the wanted column. The message advises the reader of a
/// log; whoever reads other records adds their own advice to `problem`.
class NoTable : public FileError {
 public:
  NoTable(const std::string& file, std::string problem)
      : FileError(file, problem + "; name the right one with --field response=COLUMN"),
        problem_(std::move(problem)) {}

  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  std::string problem_;
};

}  // namespace holdform::records
