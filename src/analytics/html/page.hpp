#pragma once

#include <optional>
#include <string>

#include "statistics/next_step.hpp"
#include "statistics/report.hpp"

namespace holdform::html {

/// The report as one HTML file that loads nothing, and needs its script only to filter. It shows
/// all that `report` holds, so redaction comes first.
[[nodiscard]] std::string render(const statistics::Report& report,
                                 const std::optional<statistics::Invocation>& invocation = {});

}  // namespace holdform::html
