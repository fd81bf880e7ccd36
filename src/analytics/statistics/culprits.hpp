#pragma once

#include "advice/evidence.hpp"
#include "changes/blame.hpp"
#include "statistics/report.hpp"

namespace holdform::statistics {

/// Opens the evidence of each piece of advice with the model or version that has most of its
/// fault, where one has.
void name_culprits(Report& report, const changes::Blame& blame, const advice::Evidence& evidence);

}  // namespace holdform::statistics
