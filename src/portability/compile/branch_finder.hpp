#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "compile/plan.hpp"

namespace holdform::compile {

/// Finds the branches of a choice that a written value belongs to. It goes by structure and
/// constants alone, which is what separate_branches has made enough. Serves one value.
class BranchFinder {
 public:
  BranchFinder(const Plan& plan, json::Value root);

  /// The first branch that holds `written`; or else all those that come equally close.
  [[nodiscard]] std::vector<ShapeId> closest(const Shape& choice, json::Value written);

  /// Counts a step of work. Throws std::length_error when there have been too many.
  void step(std::size_t count = 1);

 private:
  [[nodiscard]] bool holds(ShapeId id, json::Value written);
  [[nodiscard]] bool holds_members(const Shape& shape, json::Value written);
  [[nodiscard]] bool holds_items(const Shape& shape, json::Value written);
  [[nodiscard]] bool holds_rest(bool as_entries, ShapeId id, json::Value written);
  [[nodiscard]] int closeness(const Shape& shape, json::Value written) const;

  const Plan& plan_;
  std::int64_t steps_;
  std::map<std::pair<ShapeId, const json::detail::Node*>, bool> known_;
};

/// The key and value of one entry of a map; nothing if it has another form.
[[nodiscard]] std::optional<json::Member> read_entry(json::Value entry);

}  // namespace holdform::compile
