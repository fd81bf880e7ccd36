// Everything that can be said about a schema before a model sees it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dialect/check.hpp"
#include "holdform/schema.hpp"
#include "schema/unwrap.hpp"

namespace holdform::lint {

using dialect::Problem;

/// Compiles the text of a schema, or throws a SchemaError that bears the Linter's `name`.
using Load = std::function<Schema(std::string_view text)>;

/// What one dialect makes of a schema.
struct Fit {
  const dialect::Dialect* dialect;
  std::vector<Problem> problems;
};

/// Design advice, and how the schema fits each built-in dialect.
struct Overview {
  std::vector<Problem> advice;
  std::vector<Fit> fits;
};

/// Paths lead from the schema, without any tool definition around it. Spans are in the text.
class Linter {
 public:
  /// Throws json::ParseError.
  Linter(std::string name, std::string text, Load load);

  /// What stops the schema from loading, what the dialect rejects or does not enforce, and advice.
  [[nodiscard]] std::vector<Problem> problems(const dialect::Dialect& dialect) const;
  /// Throws SchemaError if the schema does not load.
  [[nodiscard]] Overview overview() const;

 private:
  std::string name_;
  std::string text_;
  Load load_;
  json::Document document_;
  /// Nothing for a wrapper that holds no schema, which loading then reports.
  std::optional<schema::Unwrapped> unwrapped_;
};

[[nodiscard]] std::string to_json(const std::vector<Problem>& problems, int indent);
[[nodiscard]] std::string to_json(const Overview& overview, int indent);

}  // namespace holdform::lint
