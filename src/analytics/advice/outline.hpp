#pragma once

#include <string>
#include <vector>

#include "schema/program.hpp"

namespace holdform::advice {

/// A subschema that the root can reach.
struct Reached {
  const schema::Node* node;
  /// The shallowest field that it applies to, with "*" for any index or unnamed key.
  std::string field;
  /// Whether a value may have to fail it, as under `not`, `if` or an undiscriminated `oneOf`.
  bool two_edged = false;
  /// The subschemas that lead to it, as indices into the outline.
  std::vector<std::size_t> parents;
};

/// The root comes first.
[[nodiscard]] std::vector<Reached> outline(const schema::Program& program);

}  // namespace holdform::advice
