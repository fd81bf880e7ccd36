#include "diagnose/categories.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

namespace holdform {

std::string_view name(Outcome outcome) {
  static constexpr auto names =
      std::to_array<std::string_view>({"valid", "recovered", "invalid", "truncated", "refused"});
  static_assert(names.size() == outcome_count);
  return names[std::size_t(outcome)];
}

std::string_view name(Category category) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"refusal",          "truncated",     "empty_response",   "no_json",
       "no_tool_call",     "markdown_wrap", "prose_wrap",       "reasoning_wrap",
       "multiple_values",  "parse_error",   "lost_backslash",   "duplicate_key",
       "stringified_json", "extra_wrapper", "schema_mirroring", "missing_field",
       "extra_field",      "type_mismatch", "union_mismatch",   "enum_violation",
       "length_bound",     "item_count",    "duplicate_item",   "range_bound",
       "regex_pattern",    "string_format", "other_constraint", "rule_violation",
       "limit_exceeded"});
  static_assert(names.size() == category_count);
  return names[std::size_t(category)];
}

}  // namespace holdform

namespace holdform::diagnosis {
namespace {

using schema::Check;

struct CheckRow {
  Check check;
  Category category;
  /// The keywords that can fail this check.
  std::array<std::string_view, 4> keywords;
};

constexpr auto check_rows = std::to_array<CheckRow>({
    {Check::false_schema, Category::other_constraint, {}},
    {Check::type, Category::type_mismatch, {"type"}},
    {Check::enumeration, Category::enum_violation, {"enum", "const"}},
    {Check::min_length, Category::length_bound, {"minLength"}},
    {Check::max_length, Category::length_bound, {"maxLength"}},
    {Check::pattern, Category::regex_pattern, {"pattern"}},
    {Check::format, Category::string_format, {"format"}},
    {Check::minimum, Category::range_bound, {"minimum"}},
    {Check::maximum, Category::range_bound, {"maximum"}},
    {Check::exclusive_minimum, Category::range_bound, {"exclusiveMinimum"}},
    {Check::exclusive_maximum, Category::range_bound, {"exclusiveMaximum"}},
    {Check::multiple_of, Category::other_constraint, {"multipleOf"}},
    {Check::min_items, Category::item_count, {"minItems"}},
    {Check::max_items, Category::item_count, {"maxItems"}},
    {Check::extra_items, Category::item_count, {"items", "additionalItems", "unevaluatedItems"}},
    {Check::unique_items, Category::duplicate_item, {"uniqueItems"}},
    {Check::min_contains, Category::other_constraint, {"contains", "minContains"}},
    {Check::max_contains, Category::other_constraint, {"maxContains"}},
    {Check::min_properties, Category::other_constraint, {"minProperties"}},
    {Check::max_properties, Category::other_constraint, {"maxProperties"}},
    {Check::required, Category::missing_field, {"required"}},
    {Check::dependency, Category::missing_field, {"dependentRequired", "dependencies"}},
    {Check::extra_property,
     Category::extra_field,
     {"additionalProperties", "unevaluatedProperties", "properties", "patternProperties"}},
    {Check::property_name, Category::other_constraint, {"propertyNames"}},
    {Check::no_branch, Category::union_mismatch, {"anyOf", "oneOf"}},
    {Check::many_branches, Category::union_mismatch, {"oneOf"}},
    {Check::negation, Category::other_constraint, {"not"}},
    {Check::rule, Category::rule_violation, {"x-rules"}},
    {Check::work_limit, Category::limit_exceeded, {}},
});

constexpr bool has_each_check_in_order() {
  for (std::size_t index = 0; index < check_rows.size(); ++index) {
    if (check_rows[index].check != Check(index)) return false;
  }
  return check_rows.back().check == Check::work_limit;
}
static_assert(has_each_check_in_order());

}  // namespace

Category category_of(recover::DeviationKind kind) {
  using enum recover::DeviationKind;
  if (kind == lost_backslash || kind == suspect_backslash) return Category::lost_backslash;
  if (kind == repeated_key || kind == conflicting_key) return Category::duplicate_key;
  return Category::parse_error;
}

Category category_of(Check check) {
  return check_rows[std::size_t(check)].category;
}

Category category_of_keyword(std::string_view keyword) {
  if (keyword.empty()) return category_of(Check::false_schema);
  for (const CheckRow& row : check_rows) {
    if (std::ranges::find(row.keywords, keyword) != row.keywords.end()) return row.category;
  }
  return Category::other_constraint;
}

}  // namespace holdform::diagnosis
