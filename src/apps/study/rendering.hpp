#pragma once

#include <string>

#include "study/findings.hpp"
#include "terminal/sections.hpp"

namespace holdform::study {

/// Without `options.all`, it leaves out the pairs that differ in several things.
[[nodiscard]] std::string render(const Findings& findings, terminal::SummaryOptions options);
[[nodiscard]] std::string to_json(const Findings& findings, int indent);

}  // namespace holdform::study
