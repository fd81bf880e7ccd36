// What the user is told of a doubt about a string that may be the model's own words.
#pragma once

#include <string_view>

namespace holdform::diagnosis {

inline constexpr std::string_view free_text_advice =
    "If the field is free text, exempt it with \"x-grounded\": false, or with Free[str] in Python";

}  // namespace holdform::diagnosis
