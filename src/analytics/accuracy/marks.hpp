// What `x-compare` says about each part of a value. The nearest rule at or above a scalar counts,
// and one beside a `$ref` is nearer than one in its target.
#pragma once

#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

#include "diagnose/applied_schemas.hpp"
#include "schema/comparison.hpp"

namespace holdform::accuracy {

inline constexpr schema::ScalarRule usual_rule;

struct Mark {
  const schema::ScalarRule* rule = &usual_rule;
  /// Of a list: how many leading items are paired by position, as those of a tuple are.
  std::size_t ordered_items = 0;
  /// A number for its positions among such items, or 0 if it is in none.
  std::uint32_t place = 0;
  /// Of a string in a decimal field: the number that it spells. Otherwise null.
  json::Value number;
};

/// Of one schema, which must outlive it.
class Marks {
 public:
  explicit Marks(const schema::Program& program);

  [[nodiscard]] bool has_tolerance() const { return has_tolerance_; }
  /// Forgets the earlier values.
  void read(json::Value got, json::Value expected);
  /// `value` is at or under one of the two that were read.
  [[nodiscard]] Mark of(json::Value value) const {
    const auto found = marks_.find(value.node());
    return found == marks_.end() ? Mark() : found->second;
  }
  /// What `scalar` is compared as.
  [[nodiscard]] json::Value meant_by(json::Value scalar) const {
    const json::Value number = of(scalar).number;
    return number.is_number() ? number : scalar;
  }

 private:
  void walk(diagnosis::AppliedSchemas& applied, diagnosis::SchemaNodes nodes, json::Value value,
            Mark mark);

  const schema::Program& program_;
  std::vector<schema::Comparison> comparisons_;  // By the index of the subschema.
  bool has_any_ = false;
  bool has_tolerance_ = false;
  std::unordered_map<const json::detail::Node*, Mark> marks_;
  std::deque<json::Document> numbers_;
};

}  // namespace holdform::accuracy
