#pragma once

#include <string>
#include <string_view>

#include "holdform/schema.hpp"
#include "holdform/verdict.hpp"

namespace holdform::advice {

/// The path of a finding with "*" for array indices and for keys that the schema does not name, so
/// that it holds nothing that the model made up. The start of a very deep path becomes "/**".
[[nodiscard]] std::string schema_field(const Schema& schema, std::string_view path,
                                       Category category);

}  // namespace holdform::advice
