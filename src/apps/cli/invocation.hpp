#pragma once

#include <optional>
#include <vector>

#include "cli/command.hpp"
#include "logs/schema_set.hpp"
#include "statistics/next_step.hpp"

namespace holdform::cli {

/// How to run `analyze` again on the same input. Nothing if some of that came through a pipe, or if
/// the options could hold text that `--redact` must keep out.
[[nodiscard]] std::optional<statistics::Invocation> invocation_of(const std::vector<Given>& given,
                                                                  const logs::SchemaSet& schemas,
                                                                  const statistics::Report& report);

}  // namespace holdform::cli
