#pragma once

#include "holdform/verdict.hpp"
#include "logs/record.hpp"

namespace holdform::analyze {

/// A line of `--output` has no response, but says what was found in it. `verdict` is that of the
/// line's value, if it has one, and gets those findings, so that the outcome is what it was.
void restore_findings(const logs::Record& record, Verdict& verdict);

/// For a record that is only an outcome, where that outcome would not answer the question.
[[nodiscard]] logs::Skip lack_of_content();

}  // namespace holdform::analyze
