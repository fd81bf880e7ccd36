// One row for each group. Text that a spreadsheet would run as a formula gets a leading apostrophe.
#pragma once

#include <string>

#include "analysis/report.hpp"

namespace holdform::report {

[[nodiscard]] std::string to_csv(const analysis::Report& report);
[[nodiscard]] std::string to_csv(const analysis::Comparison& comparison);

}  // namespace holdform::report
