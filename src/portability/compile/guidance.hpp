// The sentences that tell a model how to write a shape that is not written as it is.
#pragma once

#include <string>

#include "compile/plan.hpp"

namespace holdform::compile {

/// `neutral` is the plan before it was adapted. Empty where the schema says it all.
[[nodiscard]] std::string guidance_for(const Shape& shape, const Plan& neutral);
[[nodiscard]] std::string guidance_for(const Shape& owner, const Field& field, const Plan& adapted);

}  // namespace holdform::compile
