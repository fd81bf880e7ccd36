#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "json/pointer.hpp"
#include "schema/evaluator.hpp"

namespace holdform::schema {

/// One instance judged against one schema, with all that the violations point into.
struct Judged {
  Judged(std::string_view schema_text, std::string_view text, const SchemaOptions& options = {})
      : schema(Schema::parse(schema_text, options)), instance(json::Document::parse(text)) {
    Evaluator evaluator;
    evaluator.start(text.size());
    valid = evaluator.explain(schema.program(), instance.root(), violations);
  }

  /// Each violation as "KEYWORD@POINTER", with spaces between them.
  [[nodiscard]] std::string summary() const {
    const json::Locator locator(instance.root());
    std::string text;
    for (const Violation& violation : violations) {
      if (!text.empty()) text += ' ';
      text += violation.check == Check::work_limit ? "undecided" : violation.keyword;
      text += '@' + locator.pointer(violation.instance);
    }
    return text;
  }

  Schema schema;
  json::Document instance;
  std::vector<Violation> violations;
  bool valid = false;
};

/// Lets a test write JSON with single quotes.
inline std::string requoted(std::string text) {
  std::replace(text.begin(), text.end(), '\'', '"');
  return text;
}

}  // namespace holdform::schema
