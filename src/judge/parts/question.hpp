// What a model is asked about one part of a source, and how its answer is judged.
#pragma once

#include <cstddef>
#include <string>

#include "diagnose/options.hpp"
#include "holdform/schema.hpp"

namespace holdform::parts {

/// `whole` without the limits that only the merged value can meet, such as `minItems` and the rules
/// that look at a list. The limits on one item stay. Make it once for all parts.
[[nodiscard]] Schema part_schema(const Schema& whole);

/// `whole` as it applies to a part: there is no arbiter, and any field may be null, as may the
/// whole answer. So a part's outcome is never `not_found`. The caller sets `source` to the part's
/// own.
[[nodiscard]] diagnosis::Options part_options(diagnosis::Options whole);

/// Tells the model that it sees only the part at `index`, which counts from 0.
[[nodiscard]] std::string part_instructions(std::size_t index, std::size_t count);

}  // namespace holdform::parts
