#pragma once

#include <cstddef>
#include <vector>

namespace holdform::dialect {

/// Conditions that each need all, or any, of some others, and may do so in a cycle. A condition
/// holds only if that follows from those that need nothing, so one that waits on itself does not.
/// If A needs any of B and C, B needs A, and C needs nothing, then all three hold; without C,
/// neither A nor B does. Solving takes time linear in the connections.
class AndOrGraph {
 public:
  /// Conditions are numbered from 0, in the order added. This one holds if all its inputs do.
  std::size_t add_all() { return add({.waits_for_all = true}); }
  /// This one holds if any of its inputs does, so never if it has none.
  std::size_t add_any() { return add({.missing = 1}); }

  void connect(std::size_t input, std::size_t condition) {
    conditions_[input].outputs.push_back(condition);
    if (conditions_[condition].waits_for_all) ++conditions_[condition].missing;
  }

  /// Whether each condition holds.
  [[nodiscard]] std::vector<bool> solve() && {
    std::vector<bool> holds(conditions_.size());
    std::vector<std::size_t> ready;
    for (std::size_t condition = 0; condition < conditions_.size(); ++condition) {
      if (conditions_[condition].missing == 0) ready.push_back(condition);
    }
    while (!ready.empty()) {
      const std::size_t condition = ready.back();
      ready.pop_back();
      holds[condition] = true;
      for (const std::size_t output : conditions_[condition].outputs) {
        std::size_t& missing = conditions_[output].missing;
        if (missing != 0 && --missing == 0) ready.push_back(output);
      }
    }
    return holds;
  }

 private:
  struct Condition {
    bool waits_for_all = false;
    std::size_t missing = 0;
    std::vector<std::size_t> outputs;
  };

  std::size_t add(Condition condition) {
    conditions_.push_back(std::move(condition));
    return conditions_.size() - 1;
  }

  std::vector<Condition> conditions_;
};

}  // namespace holdform::dialect
