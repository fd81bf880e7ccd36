// One step of an agent whose host calls the model itself, as middleware in another SDK does.
//
// The host sends its own request, and tells the reply. It learns what to add for a retry, or what
// to hand on. Nothing is kept in between: each time, the host tells every reply so far, and a new
// exchange goes through them. docs/check/c.md has the JSON of both directions.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "diagnose/arbiter.hpp"

namespace holdform::host {

/// Gives the arbiter of a schema that has a "context".
using ArbiterOfContext = std::function<diagnosis::Arbiter&(std::uintptr_t context)>;

/// Throws ConfigError and SchemaError. An arbiter's runtime_error leaves the last reply "unjudged".
[[nodiscard]] std::string relay(std::string_view step, const ArbiterOfContext& arbiter_of);

}  // namespace holdform::host
