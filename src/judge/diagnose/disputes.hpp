#pragma once

#include "diagnose/options.hpp"
#include "diagnose/verdict_state.hpp"
#include "holdform/json.hpp"

namespace holdform::diagnosis {

/// Adds a doubt for each scalar of `value` that none of `options.opinions` shares, and for each
/// member or item that all of them have and `value` lacks.
void add_disputes(VerdictState& state, json::Value value, const Options& options);

}  // namespace holdform::diagnosis
