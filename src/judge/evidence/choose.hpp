// Picks one place for each value that stands in the source more than once.
#pragma once

#include <span>
#include <string_view>

#include "evidence/find.hpp"
#include "holdform/json.hpp"

namespace holdform::evidence {

struct Leaf {
  json::Value value;
  const Found* found;
  /// One of its places, if it has any.
  Span chosen;
};

/// `leaves` are under `root`, in text order.
void choose_places(std::string_view source, json::Value root, std::span<Leaf> leaves);

}  // namespace holdform::evidence
