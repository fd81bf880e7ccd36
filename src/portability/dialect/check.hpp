// Predicts what a provider will reject in a schema, and what it will accept but not enforce.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "dialect/dialect.hpp"
#include "holdform/json.hpp"

namespace holdform::dialect {

enum class Level : std::uint8_t { rejected, unenforced, advice };

[[nodiscard]] std::string_view name(Level level);

struct Problem {
  Level level = Level::rejected;
  /// "keyword", or the name of a rule in the table, or of a kind of advice.
  std::string rule;
  /// A JSON Pointer into the schema.
  std::string path;
  std::string message;
  std::string fix;
  /// Where it stands in the text of the schema.
  Span span;
};

/// Every problem that the table predicts for any JSON value, in the order of its text. Whether the
/// value loads as a schema is not asked. Each definition is read once, however often it is used.
[[nodiscard]] std::vector<Problem> check(json::Value schema, const Dialect& dialect);

/// Whether none of the problems is a rejection.
[[nodiscard]] bool accepted(const std::vector<Problem>& problems);

}  // namespace holdform::dialect
