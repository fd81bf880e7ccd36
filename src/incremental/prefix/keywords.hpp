#pragma once

#include <string_view>

#include "holdform/verdict.hpp"

namespace holdform::prefix {

/// The category that `diagnose` gives a whole value that breaks the matcher's `keyword`.
[[nodiscard]] Category category_of_keyword(std::string_view keyword);

}  // namespace holdform::prefix
