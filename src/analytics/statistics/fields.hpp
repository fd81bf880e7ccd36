#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "statistics/attempt.hpp"
#include "statistics/examples.hpp"
#include "statistics/report.hpp"

namespace holdform::statistics {

/// Faults by schema, field and category, each with a few examples.
class FieldTable {
 public:
  /// With `redact`, no text of a response is ever stored.
  explicit FieldTable(bool redact = false) : redact_(redact) {}

  void add(const GroupKey& key, const Attempt& attempt);
  void merge(const FieldTable& other);
  [[nodiscard]] std::vector<FieldRow> finish() const;

  void archive(auto& each) { each(redact_, rows_); }

 private:
  struct Place {
    std::string schema;
    std::string field;
    Category category{};

    friend bool operator<(const Place& left, const Place& right) {
      return std::tie(left.schema, left.field, left.category) <
             std::tie(right.schema, right.field, right.category);
    }
    void archive(auto& each) { each(schema, field, category); }
  };

  struct Row {
    std::uint64_t attempts = 0;
    std::uint64_t unrecovered = 0;
    Examples<3> examples;

    void archive(auto& each) { each(attempts, unrecovered, examples); }
  };

  bool redact_;
  std::map<Place, Row> rows_;
};

}  // namespace holdform::statistics
