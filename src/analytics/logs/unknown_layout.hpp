#pragma once

#include <string>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::logs {

/// Names the fields of a record that has nothing at `source`, and the likeliest `--field`.
[[nodiscard]] std::string explain_unknown_layout(json::Value record, std::string_view source);

}  // namespace holdform::logs
