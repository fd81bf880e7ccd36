#include "prefix/keywords.hpp"

#include "text/strings.hpp"

namespace holdform::prefix {

Category category_of_keyword(std::string_view keyword) {
  using enum Category;
  const auto is = [&](std::initializer_list<std::string_view> keywords) {
    return text::is_one_of(keyword, keywords);
  };
  if (is({"type"})) return type_mismatch;
  if (is({"enum", "const"})) return enum_violation;
  if (is({"minLength", "maxLength"})) return length_bound;
  if (is({"pattern"})) return regex_pattern;
  if (is({"format"})) return string_format;
  if (is({"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"})) return range_bound;
  if (is({"minItems", "maxItems", "items", "additionalItems", "unevaluatedItems"})) {
    return item_count;
  }
  if (is({"uniqueItems"})) return duplicate_item;
  if (is({"required", "dependentRequired", "dependencies"})) return missing_field;
  if (is({"additionalProperties", "unevaluatedProperties", "properties", "patternProperties"})) {
    return extra_field;
  }
  if (is({"anyOf", "oneOf"})) return union_mismatch;
  return is({"x-rules"}) ? rule_violation : other_constraint;
}

}  // namespace holdform::prefix
