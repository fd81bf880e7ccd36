// The parts of a terminal report that need right answers.
#pragma once

#include <string>

#include "statistics/report.hpp"
#include "terminal/sections.hpp"
#include "terminal/table.hpp"

namespace holdform::terminal {

[[nodiscard]] Row accuracy_titles(std::string label);
[[nodiscard]] Row accuracy_row(std::string label, const statistics::Accuracy& accuracy);

/// Each is empty without right answers.
[[nodiscard]] std::string accuracy_section(const statistics::Report& report,
                                           SummaryOptions options);
[[nodiscard]] std::string accuracy_section(const statistics::Comparison& comparison,
                                           SummaryOptions options);

}  // namespace holdform::terminal
