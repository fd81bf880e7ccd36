#pragma once

#include <string>

#include "analysis/report.hpp"

namespace holdform::page {

/// The report as one HTML file that runs no script and loads nothing. It shows all that `report`
/// holds, so redaction comes first.
[[nodiscard]] std::string render(const analysis::Report& report);

}  // namespace holdform::page
