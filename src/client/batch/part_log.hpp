// How a single prompt whose source is cut into parts resumes from its journal.
//
// Each of its lines is marked with a digest of all that was asked. A later run with the same digest
// goes on from those lines. The line on which the parts were merged closes them, so that the
// command asks anew after it has got as far as a verdict on the whole, as it does without parts.
#pragma once

#include <string>
#include <vector>

#include "batch/journal.hpp"
#include "batch/results.hpp"

namespace holdform::batch {

class PartLog {
 public:
  PartLog(const Origin& origin, const exchange::Prompt& prompt);

  /// For exchange::Prompt::earlier_lines. Throws FileError.
  [[nodiscard]] std::vector<std::string> open_lines(const Journal& journal) const;
  /// For Journal::record.
  [[nodiscard]] std::string member(bool closes) const;

 private:
  std::string digest_;
};

}  // namespace holdform::batch
