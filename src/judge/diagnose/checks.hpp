// The checks that run after validation. Each finds a fault that the text and the schema cannot
// show, from something else that is known about the response.
//
// For example, `{"title": "The Lord of"}` is valid under `maxLength: 11`. Only the token masks know
// that the model wanted to go on, so they say so in `Options::forced`, and `forced_close` makes the
// response truncated. The journal keeps that fact, and `analyze` runs the same check on it.
//
// docs/contributing/add-a-category.md says how to add one.
#pragma once

#include <array>

#include "diagnose/checks/aborted.hpp"
#include "diagnose/checks/agreement.hpp"
#include "diagnose/checks/dropped_items.hpp"
#include "diagnose/checks/final_check.hpp"
#include "diagnose/checks/forced_close.hpp"
#include "diagnose/checks/grounding.hpp"
#include "diagnose/checks/journalled_doubts.hpp"
#include "diagnose/checks/missing_tool_call.hpp"
#include "diagnose/checks/not_found.hpp"
#include "diagnose/checks/part.hpp"

namespace holdform::diagnosis {

/// In the order in which they run. Each sees the records of those before it.
inline constexpr std::array final_checks = {
    aborted::check,       missing_tool_call::check, forced_close::check,
    dropped_items::check, not_found::check,         part::check,
    grounding::check,     agreement::check,         journalled_doubts::check,
};

}  // namespace holdform::diagnosis
