#pragma once

#include <string>

#include "statistics/report.hpp"

namespace holdform::html {

/// The report as one HTML file that runs no script and loads nothing. It shows all that `report`
/// holds, so redaction comes first.
[[nodiscard]] std::string render(const statistics::Report& report);

}  // namespace holdform::html
