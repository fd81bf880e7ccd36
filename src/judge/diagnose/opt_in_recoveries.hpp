// The recoveries that a user must opt in to, because each involves a guess or a loss.
#pragma once

#include <optional>

#include "diagnose/edits.hpp"
#include "holdform/diagnose.hpp"
#include "json/pointer.hpp"
#include "schema/violation.hpp"

namespace holdform::diagnosis {

/// The accepted edit that would remove `violation`. `locator` covers its instance.
[[nodiscard]] std::optional<Edit> guess(const Accept& accept, const schema::Violation& violation,
                                        const json::Locator& locator);

}  // namespace holdform::diagnosis
