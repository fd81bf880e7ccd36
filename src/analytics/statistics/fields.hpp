#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "statistics/attempt.hpp"
#include "statistics/report.hpp"

namespace holdform::statistics {

/// Faults by schema, field and category, each with a few examples. The examples are the responses
/// with the lowest fingerprints: a fair sample that no order of the records can change.
class FieldTable {
 public:
  /// With `redact`, no text of a response is ever stored.
  explicit FieldTable(bool redact = false) : redact_(redact) {}

  void add(const Attempt& attempt);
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

  /// Whether the fault was recovered, and the fingerprint of the response.
  using Rank = std::pair<bool, std::uint64_t>;

  struct Kept {
    Example example;

    void archive(auto& each) {
      each(example.id, example.file, example.line, example.category, example.path, example.message,
           example.before, example.marked, example.after);
    }
  };

  struct Row {
    std::uint64_t attempts = 0;
    std::uint64_t unrecovered = 0;
    std::map<Rank, Kept> examples;

    /// Whether an example of this rank and origin would be kept.
    [[nodiscard]] bool wants(Rank rank, const Example& origin) const;
    void keep(Rank rank, Example example);
    void archive(auto& each) { each(attempts, unrecovered, examples); }
  };

  bool redact_;
  std::map<Place, Row> rows_;
};

}  // namespace holdform::statistics
