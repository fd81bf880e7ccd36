// Short words for schemas, to stand in a description.
#pragma once

#include <span>
#include <string>

#include "compile/plan.hpp"

namespace holdform::compile {

/// The structure of a shape in the planner's plan, such as {"name": string, "tags"?: [string]}.
/// The deepest parts are left out of a long one.
[[nodiscard]] std::string shape_in_words(const Plan& neutral, ShapeId id);

/// Continues "it must", as in `have "a", "b"`.
[[nodiscard]] std::string condition_in_words(const schema::Node& node);
[[nodiscard]] std::string union_in_words(const schema::Union& alternatives);
/// As JSON, separated by commas.
[[nodiscard]] std::string listed(std::span<const json::Value> values);

/// JSON Schema's name for one type, or for the two kinds of number.
[[nodiscard]] std::string_view type_name(schema::Types types);

}  // namespace holdform::compile
