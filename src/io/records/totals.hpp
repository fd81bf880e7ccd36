// Rows that people add to a table, and that hold no data.
#pragma once

#include "holdform/json.hpp"

namespace holdform::records {

/// Whether the first filled cell of a row is a word such as "Total", and the others hold only
/// figures. A real row can look like that, so the caller needs a further reason to leave it out.
[[nodiscard]] bool looks_like_totals(json::Value row);

/// Whether a row has blanks, and otherwise only units such as "$" and "(ms)".
[[nodiscard]] bool looks_like_units(json::Value row);

/// Null, or a string of white space.
[[nodiscard]] bool is_blank_cell(json::Value cell);

}  // namespace holdform::records
