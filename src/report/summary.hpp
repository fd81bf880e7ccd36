// What `analyze` and `compare` print, within `page_width`. A report must hold an attempt.
#pragma once

#include <string>

#include "analysis/report.hpp"
#include "report/sections.hpp"

namespace holdform::report {

[[nodiscard]] std::string render_summary(const analysis::Report& report, SummaryOptions options);
[[nodiscard]] std::string render_comparison(const analysis::Comparison& comparison,
                                            SummaryOptions options);

}  // namespace holdform::report
