#pragma once

#include <string_view>
#include <vector>

#include "evidence/words.hpp"
#include "holdform/json.hpp"

namespace holdform::evidence {

/// Where the source has the sign of the currency with this code, such as € for "EUR". A sign that
/// several currencies share stands for the best known, and only if the source names no other.
[[nodiscard]] std::vector<Span> signs_of_currency(const Words& source, std::string_view code);

}  // namespace holdform::evidence
