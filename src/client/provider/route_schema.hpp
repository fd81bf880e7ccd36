// The schema that a route sends. A journal names the route, so that `analyze` can do the same.
#pragma once

#include <string>

#include "compile/compilation.hpp"
#include "provider/route.hpp"

namespace holdform::provider {

/// Throws compile::Refusal, also for an unknown dialect.
[[nodiscard]] compile::Compilation compile_for(const Schema& schema, const Route& route,
                                               compile::Options options);

/// The schema as it was written, but for `x-rules` and `x-compare`.
[[nodiscard]] std::string without_rules(const Schema& schema);

/// A schema's JSON for a digest. `x-compare` changes no request and no verdict, so adding it must
/// not make stored answers stale.
[[nodiscard]] std::string without_comparisons(json::Value schema);

}  // namespace holdform::provider
