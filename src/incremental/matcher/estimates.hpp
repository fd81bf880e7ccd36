// What can be said about a completion without writing one. Each thread and reading carries the cost
// of all that must follow it, so a bound needs only the open frame, however deep the text is.
#pragma once

#include <cstdint>

#include "matcher/machine.hpp"

namespace holdform::matcher {

/// No less than the tokens of `find_completion`, unless a deferred check is in the way.
[[nodiscard]] Cost completion_bound(Machine& machine);
/// The same for wherever the open string may go while this reading of it lives.
[[nodiscard]] Cost reading_bound(Machine& machine, const Reading& reading);

/// A hash of all that bears on the completion of a state that was reached from `base`. States with
/// the same key can share one search. It leaves out what makes no difference, such as the letters
/// of a string that has no pattern.
[[nodiscard]] std::uint64_t completion_key(const Machine& machine, const ReadState& base);

}  // namespace holdform::matcher
