// Traces the items of lists to their rows, in whatever order the answer has them.
#pragma once

#include <span>
#include <string_view>

#include "evidence/choose.hpp"
#include "holdform/json.hpp"

namespace holdform::evidence {

/// Improves the places that `choose_places` gave `leaves`. It weighs every place of each distinct
/// item, so it is meant for a source that a model can read at once.
void settle_rows(std::string_view source, json::Value root, std::span<Leaf> leaves);

}  // namespace holdform::evidence
