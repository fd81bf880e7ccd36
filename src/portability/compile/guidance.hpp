// The sentences that tell a model how to write a shape that is not written as it is.
#pragma once

#include <string>

#include "compile/plan.hpp"

namespace holdform::compile {

/// `drawn` is the plan before fitting. Empty where the schema says it all.
[[nodiscard]] std::string guidance_for(const Shape& shape, const Plan& drawn);
[[nodiscard]] std::string guidance_for(const Shape& owner, const Field& field, const Plan& fitted);

}  // namespace holdform::compile
