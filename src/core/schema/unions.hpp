// What can be known about the branches of a union before any instance is seen.
#pragma once

#include <array>
#include <cstddef>

#include "schema/node.hpp"

namespace holdform::schema {

/// A node and the nearest of those that its `$ref` and `allOf` bring in. An instance of the node
/// passes them all.
class Parts {
 public:
  explicit Parts(const Node& node);

  [[nodiscard]] const Node* const* begin() const { return nodes_.data(); }
  [[nodiscard]] const Node* const* end() const { return nodes_.data() + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::array<const Node*, 16> nodes_{};
  std::size_t size_ = 1;
};

/// Fills in all but the branches. Every node's `types` must be known.
void plan(Union& alternatives, const Node& holder);

}  // namespace holdform::schema
