// One row for each group. Text that a spreadsheet would run as a formula gets a leading apostrophe.
#pragma once

#include <string>

#include "statistics/report.hpp"

namespace holdform::terminal {

[[nodiscard]] std::string to_csv(const statistics::Report& report);
[[nodiscard]] std::string to_csv(const statistics::Comparison& comparison);

}  // namespace holdform::terminal
