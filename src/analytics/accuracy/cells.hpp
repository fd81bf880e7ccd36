// Gives what a table holds as text the types and the shape that the schema asks for.
#pragma once

#include <stdexcept>
#include <string>

#include "holdform/json.hpp"
#include "holdform/schema.hpp"

namespace holdform::accuracy {

/// A right answer that cannot be what it is meant to be. The message does not quote it.
class BadAnswer : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A whole answer in one cell or member: `cell` itself, or a value that `buffer` holds. Null if
/// the cell is blank.
[[nodiscard]] json::Value answer_in_cell(json::Value cell, const Schema& schema,
                                         json::Document& buffer);

/// The answer whose fields are the columns of `row`, as JSON text. "vendor.name" and "/vendor/name"
/// name a nested field. The id, and columns that the schema does not know, are left out. In a
/// table, a blank cell is null.
[[nodiscard]] std::string answer_in_columns(json::Value row, bool is_table, const Schema& schema);

}  // namespace holdform::accuracy
