#pragma once

#include "compile/plan.hpp"
#include "schema/program.hpp"

namespace holdform::compile {

/// The shapes of a schema's values, for no dialect in particular. Work is bounded: past the
/// bound, the deepest parts become `any`.
[[nodiscard]] Plan build_plan(const schema::Program& program);

/// Removes what no value can have, and leaves no choice inside another or with one branch. Only
/// the root may remain `never`.
void simplify(Plan& plan);

}  // namespace holdform::compile
