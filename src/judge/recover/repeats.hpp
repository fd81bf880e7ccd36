#pragma once

#include <cstddef>

#include "json/builder.hpp"
#include "recover/slip.hpp"

namespace holdform::recover {

/// Leaves only the first member of each name in the last value of `out`, which begins at `index`,
/// and notes for each one left out whether it agreed with the first.
void drop_repeats(json::Builder& out, std::size_t index, SlipLog& slips);

}  // namespace holdform::recover
