#include "diagnose/categories.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

namespace holdform::diagnosis {
namespace {

struct CategoryRow {
  std::string_view name;
  Layer layer;
};

/// In the order of Category.
constexpr auto category_rows = std::to_array<CategoryRow>({
    {"refusal", Layer::response},         {"truncated", Layer::response},
    {"empty_response", Layer::response},  {"no_json", Layer::response},
    {"no_tool_call", Layer::response},    {"markdown_wrap", Layer::wrapping},
    {"prose_wrap", Layer::wrapping},      {"reasoning_wrap", Layer::wrapping},
    {"multiple_values", Layer::wrapping}, {"parse_error", Layer::syntax},
    {"lost_backslash", Layer::syntax},    {"duplicate_key", Layer::syntax},
    {"stringified_json", Layer::nesting}, {"extra_wrapper", Layer::nesting},
    {"schema_mirroring", Layer::echo},    {"missing_field", Layer::value},
    {"extra_field", Layer::value},        {"type_mismatch", Layer::value},
    {"union_mismatch", Layer::value},     {"enum_violation", Layer::value},
    {"length_bound", Layer::value},       {"item_count", Layer::value},
    {"duplicate_item", Layer::value},     {"range_bound", Layer::value},
    {"regex_pattern", Layer::value},      {"string_format", Layer::value},
    {"other_constraint", Layer::value},   {"rule_violation", Layer::value},
    {"limit_exceeded", Layer::undecided}, {"ungrounded", Layer::support},
    {"disputed", Layer::support},         {"not_found", Layer::support},
    {"repetition", Layer::response},
});
static_assert(category_rows.size() == category_count);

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

Layer layer_of(Category category) {
  return category_rows[std::size_t(category)].layer;
}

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

namespace holdform {

std::string_view name(Outcome outcome) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"valid", "recovered", "invalid", "truncated", "refused", "not_found"});
  static_assert(names.size() == outcome_count);
  return names[std::size_t(outcome)];
}

std::string_view name(Category category) {
  return diagnosis::category_rows[std::size_t(category)].name;
}

}  // namespace holdform
