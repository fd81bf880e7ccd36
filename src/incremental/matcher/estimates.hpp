// What can be said about a completion without writing one.
#pragma once

#include <cstdint>

#include "matcher/machine.hpp"

namespace holdform::matcher {

/// No less than the tokens of `find_completion`, unless a deferred check is in the way.
[[nodiscard]] Cost completion_bound(Machine& machine);
/// The same for wherever the open string may go while this reading of it lives.
[[nodiscard]] Cost reading_bound(Machine& machine, const Reading& reading);

/// Equal for two states that follow `base` and have the same completion; it may differ for them
/// too.
[[nodiscard]] std::uint64_t completion_key(const Machine& machine, const ReadState& base);

}  // namespace holdform::matcher
