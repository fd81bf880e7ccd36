// The category of each kind of fault.
#pragma once

#include <string_view>

#include "holdform/verdict.hpp"
#include "recover/deviation.hpp"
#include "schema/violation.hpp"

namespace holdform::diagnosis {

[[nodiscard]] Category category_of(recover::DeviationKind kind);
[[nodiscard]] Category category_of(schema::Check check);
/// The category of a value that breaks `keyword`, for the matcher, which names no schema::Check.
[[nodiscard]] Category category_of_keyword(std::string_view keyword);

[[nodiscard]] inline bool is_response_level(Category category) {
  return category <= Category::no_tool_call;
}

[[nodiscard]] inline bool is_wrapping(Category category) {
  return category >= Category::markdown_wrap && category <= Category::multiple_values;
}

}  // namespace holdform::diagnosis
