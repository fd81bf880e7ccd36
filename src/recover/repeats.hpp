#pragma once

#include "json/builder.hpp"
#include "recover/slip.hpp"

namespace holdform::recover {

/// Adds `value` to `out` with only the first member of each name, borrowing its text, and notes
/// for each one left out whether it agreed with the first.
void add_without_repeats(json::Value value, json::Builder& out, SlipLog& slips);

}  // namespace holdform::recover
