// The tool calls of an agent's step, across its attempts. The first whole answer gives each call a
// place. A call that holds keeps its place for good, and a retry only mends the others.
//
// The model is told to send just the faulty calls again, but may send them all, or reword a sound
// one. Say the places are A, which holds, and B, which does not:
//
//   The retry has    The step has
//   B'               A, B'
//   A, B'            A, B'     A is a repeat.
//   A', B'           A, B'     There are more calls than faults, so each goes to the likest place,
//                              or, if it is like none, to the place that its order gives it.
//   A, B', C         A, B', C  Every place is accounted for, so C is new.
//   A                A, B      B is still at fault.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "exchange/exchange.hpp"

namespace holdform::exchange {

/// Gives each of `calls`, which are one answer's, its place among `places`, and returns those.
/// A call that only repeats a sound one gets none.
[[nodiscard]] std::vector<std::optional<std::size_t>> place_calls(std::vector<StepCall>& places,
                                                                  std::span<const StepCall> calls);

}  // namespace holdform::exchange
