#pragma once

#include <functional>
#include <map>
#include <string>

#include "exchange/plan.hpp"
#include "holdform/schema.hpp"

namespace holdform::batch {

/// By the name of each option that is not at its default, a digest of its value. Outputs store
/// these, so a name or the way to its digest may never change.
using AskedOptions = std::map<std::string, std::string, std::less<>>;

/// The options that change what a model is asked, or which answers are accepted. Those that only
/// say where and how hard to try, such as the address, the time limits and the retries, are left
/// out.
[[nodiscard]] AskedOptions asked_options(const exchange::Plan& plan, const SchemaOptions& reading);

}  // namespace holdform::batch
