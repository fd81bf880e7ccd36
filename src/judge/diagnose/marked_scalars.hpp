// What a schema says about each scalar of a value, as far as doubts are concerned.
//
// The nearest `x-grounded` at or above a value counts. One that stands beside a `$ref` is nearer
// than one in its target. In a union, only the branches that the value meets have a say.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "holdform/json.hpp"
#include "schema/program.hpp"

namespace holdform::diagnosis {

struct MarkedScalar {
  json::Value value;
  /// Whether an `enum`, a `const` or the type boolean holds it, or a container that it is in.
  bool is_choice = false;
  /// What `x-grounded` says, if anything.
  std::optional<bool> grounded;
  /// A number for its positions in the tuples (`prefixItems`) that it is in, or 0 if it is in none.
  std::uint32_t tuple_place = 0;
};

/// Every scalar at or under `root`, nulls too, in text order.
[[nodiscard]] std::vector<MarkedScalar> marked_scalars(const schema::Program& program,
                                                       json::Value root);

}  // namespace holdform::diagnosis
