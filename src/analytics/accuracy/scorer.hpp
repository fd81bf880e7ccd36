// Holds an answer against the right one, scalar by scalar. docs/analyze/accuracy.md has the rules.
//
//   accuracy::Scorer scorer(schema);
//   scorer.score(verdict.value(), expected).values.wrong;
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "accuracy/marks.hpp"
#include "align/aligner.hpp"
#include "holdform/schema.hpp"
#include "statistics/scorecard.hpp"

namespace holdform::accuracy {

/// It reuses its memory, so keep one for each thread and schema.
class Scorer {
 public:
  explicit Scorer(Schema schema) : schema_(std::move(schema)), marks_(schema_.program()) {}

  /// The card lives until the next call, and points into both values. `doubted` are values at or
  /// under `got`.
  [[nodiscard]] const statistics::Scorecard& score(std::optional<json::Value> got,
                                                   json::Value expected,
                                                   std::span<const json::Value> doubted = {});

 private:
  /// An absent value is null.
  void compare(json::Value got, json::Value expected);
  void compare_lists(json::Value got, json::Value expected);
  /// Pairs what `aligner` can, compares the pairs, and leaves the rest.
  void compare_pairs(align::Aligner& aligner, std::vector<json::Value>& got,
                     std::vector<json::Value>& expected);
  /// Counts every scalar of a value that has no counterpart.
  void count_all(statistics::Score score, json::Value value);
  void count(statistics::Score score, json::Value got, json::Value expected);
  void in_member(std::string_view name, auto work);
  void in_items(auto work);

  [[nodiscard]] bool is_scored(json::Value scalar) const {
    return !scalar.is_null() && !marks_.of(scalar).rule->ignore;
  }
  [[nodiscard]] align::Equality by_content() const;
  [[nodiscard]] align::Equality by_shape() const;

  Schema schema_;
  Marks marks_;
  std::optional<align::Aligner> content_aligner_;  // Made for the first list that needs one.
  std::vector<bool> is_doubted_;                   // For each node of the answer, or empty.
  std::string field_;
  std::size_t depth_ = 0;
  statistics::Scorecard card_;
};

}  // namespace holdform::accuracy
