// When two answers give the same scalar.
#pragma once

#include <optional>
#include <string>

#include "holdform/json.hpp"

namespace holdform::align {

/// Equal for scalars that say the same, and nothing for null and for blank text, which say as much
/// as an absent member. Numbers are compared exactly, so 1 equals 1.0. In text, letter case, white
/// space, typography and the commas and full stops of prose do not count. Digits, signs, symbols
/// and the marks within a number do.
[[nodiscard]] std::optional<std::string> scalar_key(json::Value scalar);

[[nodiscard]] inline bool same_scalar(json::Value left, json::Value right) {
  return scalar_key(left) == scalar_key(right);
}

}  // namespace holdform::align
