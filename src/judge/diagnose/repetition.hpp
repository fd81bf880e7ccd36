#pragma once

#include <string_view>

#include "diagnose/options.hpp"
#include "diagnose/verdict_state.hpp"

namespace holdform::diagnosis {

/// If the records say that `response` was cut off, and it was going round in a loop, a
/// `repetition` takes their place.
void name_repetition(VerdictState& state, const Schema& schema, std::string_view response,
                     const Options& options);

}  // namespace holdform::diagnosis
