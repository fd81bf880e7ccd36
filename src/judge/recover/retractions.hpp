// What the text after a value does to it: the second half of step 3 in answer_rule.hpp.
#pragma once

#include <string_view>

#include "holdform/json.hpp"

namespace holdform::recover {

/// Whether the text after `value` corrects it, calls it an example, or says that items are missing.
[[nodiscard]] bool takes_back(std::string_view after, json::Value value);

}  // namespace holdform::recover
