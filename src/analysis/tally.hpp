#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "analysis/counts.hpp"

namespace holdform::analysis {

/// For each field that is grouped by, its value as JSON text; "null" where a record lacks it.
using GroupKey = std::vector<std::string>;

/// The counts of a log, by group. Tallies of its parts merge into that of the whole.
class Tally {
 public:
  explicit Tally(std::vector<std::string> fields) : fields_(std::move(fields)) {}

  void add(const GroupKey& key, const Attempt& attempt) { groups_[key].add(attempt); }
  /// Counts a record that could not be judged.
  void skip() { ++skipped_; }
  /// `other` must be grouped by the same fields.
  void merge(const Tally& other);

  [[nodiscard]] const std::vector<std::string>& fields() const { return fields_; }
  [[nodiscard]] const std::map<GroupKey, Counts>& groups() const { return groups_; }
  [[nodiscard]] std::uint64_t skipped() const { return skipped_; }
  [[nodiscard]] Counts total() const;

  /// The report that `analyze --json` prints, with the groups in the order of their keys.
  [[nodiscard]] std::string to_json(int indent = 0) const;

 private:
  std::vector<std::string> fields_;
  std::map<GroupKey, Counts> groups_;
  std::uint64_t skipped_ = 0;
};

}  // namespace holdform::analysis
