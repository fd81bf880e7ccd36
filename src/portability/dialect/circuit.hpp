#pragma once

#include <cstddef>
#include <vector>

namespace holdform::dialect {

/// A network of AND and OR gates, which may have cycles. A gate holds only if it can be shown to
/// from the ground up, so one that waits on itself does not. Solving is linear in the wires.
class Circuit {
 public:
  /// Gates are numbered from 0, in the order added. This one holds if all its inputs do.
  std::size_t add_all() { return add({.waits_for_all = true}); }
  /// This one holds if any of its inputs does, so never if it has none.
  std::size_t add_any() { return add({.missing = 1}); }

  void connect(std::size_t input, std::size_t gate) {
    gates_[input].outputs.push_back(gate);
    if (gates_[gate].waits_for_all) ++gates_[gate].missing;
  }

  /// Whether each gate holds.
  [[nodiscard]] std::vector<bool> solve() && {
    std::vector<bool> holds(gates_.size());
    std::vector<std::size_t> ready;
    for (std::size_t gate = 0; gate < gates_.size(); ++gate) {
      if (gates_[gate].missing == 0) ready.push_back(gate);
    }
    while (!ready.empty()) {
      const std::size_t gate = ready.back();
      ready.pop_back();
      holds[gate] = true;
      for (const std::size_t output : gates_[gate].outputs) {
        std::size_t& missing = gates_[output].missing;
        if (missing != 0 && --missing == 0) ready.push_back(output);
      }
    }
    return holds;
  }

 private:
  struct Gate {
    bool waits_for_all = false;
    std::size_t missing = 0;
    std::vector<std::size_t> outputs;
  };

  std::size_t add(Gate gate) {
    gates_.push_back(std::move(gate));
    return gates_.size() - 1;
  }

  std::vector<Gate> gates_;
};

}  // namespace holdform::dialect
