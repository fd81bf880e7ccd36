// When a scalar is the one that was expected. This is stricter than what second opinions must
// share (align/scalars.hpp): a score that forgives more than it says would flatter a model.
#pragma once

#include <string>

#include "holdform/json.hpp"
#include "schema/comparison.hpp"

namespace holdform::accuracy {

/// Equal for scalars that are the same under `rule`, without its tolerances.
[[nodiscard]] std::string key_of(json::Value scalar, const schema::ScalarRule& rule);

[[nodiscard]] inline bool has_tolerance(const schema::ScalarRule& rule) {
  return rule.fuzzy < 1 || rule.tolerance > 0 || rule.relative_tolerance > 0;
}
[[nodiscard]] bool is_within_tolerance(json::Value got, json::Value expected,
                                       const schema::ScalarRule& rule);

[[nodiscard]] bool is_right(json::Value got, json::Value expected, const schema::ScalarRule& rule);

}  // namespace holdform::accuracy
