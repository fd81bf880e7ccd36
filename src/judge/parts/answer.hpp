// The answer about one part, with its places moved into the whole source.
#pragma once

#include <cstddef>
#include <optional>
#include <unordered_map>
#include <vector>

#include "diagnose/record.hpp"
#include "evidence/locate.hpp"
#include "holdform/verdict.hpp"
#include "parts/cut.hpp"
#include "parts/placing.hpp"

namespace holdform::parts {

/// It borrows the part and the verdict.
class Answer {
 public:
  Answer(std::size_t index, const Part& part, const Verdict& verdict);

  /// The part's number, from 0.
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] const Part& part() const { return *part_; }
  [[nodiscard]] json::Value root() const { return root_; }

  // Each of these takes a value under the root.

  [[nodiscard]] std::optional<evidence::Place> place(json::Value scalar) const;
  /// The evidence of every scalar at or under `value`.
  [[nodiscard]] std::vector<evidence::Place> places(json::Value value) const;
  /// Where the scalars stand that need no evidence, if the part happens to spell them.
  [[nodiscard]] std::vector<evidence::Place> mentions(json::Value value) const;
  [[nodiscard]] std::vector<const diagnosis::Record*> doubts(json::Value value) const;

 private:
  [[nodiscard]] std::size_t slot(json::Value value) const {
    return std::size_t(value.node() - root_.node());
  }
  void locate(const std::vector<json::Value>& leaves, Places& table) const;
  [[nodiscard]] std::vector<evidence::Place> under(const Places& table, json::Value value) const;
  void gather_unplaced(json::Value value, std::vector<json::Value>& leaves) const;

  std::size_t index_;
  const Part* part_;
  json::Value root_;
  Places places_;
  mutable Places mentions_;  // Searched for on first use, which most lists never make.
  std::unordered_multimap<const json::detail::Node*, const diagnosis::Record*> doubts_;
};

/// What one part says about one place of the merged value.
struct View {
  const Answer* answer = nullptr;
  json::Value value;
  /// Whether the item that it belongs to goes on outside the part, which may have misread it.
  bool is_cut = false;
};
using Views = std::vector<View>;

[[nodiscard]] inline bool overlap(evidence::Place left, evidence::Place right) {
  return left.begin < right.end && right.begin < left.end;
}

}  // namespace holdform::parts
