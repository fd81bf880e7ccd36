#pragma once

#include <string>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::logs {

/// Names the fields of a record that has nothing at `source`, and the likeliest `--field`.
[[nodiscard]] std::string explain_unknown_layout(json::Value record, std::string_view source);

/// False for the JSON that a program logs about its other work, such as its settings.
[[nodiscard]] bool may_tell_of_a_call(json::Value record);

}  // namespace holdform::logs
