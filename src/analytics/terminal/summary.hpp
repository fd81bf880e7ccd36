// What `analyze` and `compare` print, within `page_width`. A report must hold an attempt.
#pragma once

#include <string>

#include "statistics/report.hpp"
#include "terminal/sections.hpp"

namespace holdform::terminal {

[[nodiscard]] std::string render_summary(const statistics::Report& report, SummaryOptions options);
[[nodiscard]] std::string render_comparison(const statistics::Comparison& comparison,
                                            SummaryOptions options);

}  // namespace holdform::terminal
