#pragma once

#include <string_view>

#include "json/writer.hpp"

namespace holdform::review {

/// Null if `object` lacks the member.
[[nodiscard]] inline json::Value member(json::Value object, std::string_view name) {
  return object.find(name).value_or(json::Value());
}

/// Writes a list with a row for each scalar of the result's value, returned or rejected, and for
/// each other place that has a fault. A row has a `field`, and may have a `value`, `is_text`,
/// `evidence` and `faults`. Every value is a string, since JavaScript would round a long number.
void write_rows(json::Writer& out, json::Value result);

}  // namespace holdform::review
