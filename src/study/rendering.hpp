#pragma once

#include <string>

#include "report/sections.hpp"
#include "study/findings.hpp"

namespace holdform::study {

/// Without `options.all`, it leaves out the pairs that differ in several things.
[[nodiscard]] std::string render(const Findings& findings, report::SummaryOptions options);
[[nodiscard]] std::string to_json(const Findings& findings, int indent);

}  // namespace holdform::study
