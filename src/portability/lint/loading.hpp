// Loading stops at a schema's first fault. To list them all, each is blanked out and loading is
// tried again. Every edit keeps the length of the text, so that places stay true.
#pragma once

#include <optional>
#include <string>

#include "lint/advice.hpp"
#include "lint/lint.hpp"

namespace holdform::lint {

struct Subject {
  std::string_view name;
  std::string text;
  /// The whole document, with any wrapper.
  json::Value document;
  const Sites& sites;
};

/// The schema, if it loads as it is.
[[nodiscard]] std::optional<Schema> load_or_report(Subject subject, const Load& load,
                                                   Findings& findings);

/// The text with the OpenAPI form's types, keywords and counts spelt as JSON Schema has them.
[[nodiscard]] std::string in_standard_form(std::string text, const Sites& sites);

}  // namespace holdform::lint
