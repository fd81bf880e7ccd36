#pragma once

#include <string>

#include "statistics/report.hpp"
#include "terminal/sections.hpp"

namespace holdform::terminal {

/// Both are empty for a log without figures.
[[nodiscard]] std::string money_section(const statistics::Report& report, SummaryOptions options);
[[nodiscard]] std::string money_section(const statistics::Shift& total, Palette palette);

}  // namespace holdform::terminal
