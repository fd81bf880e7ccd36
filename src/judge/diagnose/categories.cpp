#include <array>

#include "diagnose/record.hpp"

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

Category category_of(recover::SlipKind kind) {
  using enum recover::SlipKind;
  if (kind == lost_backslash || kind == suspect_backslash) return Category::lost_backslash;
  if (kind == repeated_key || kind == conflicting_key) return Category::duplicate_key;
  return Category::parse_error;
}

Category category_of(schema::Check check) {
  using enum schema::Check;
  switch (check) {
    case type: return Category::type_mismatch;
    case enumeration: return Category::enum_violation;
    case min_length:
    case max_length: return Category::length_bound;
    case pattern: return Category::regex_pattern;
    case format: return Category::string_format;
    case minimum:
    case maximum:
    case exclusive_minimum:
    case exclusive_maximum: return Category::range_bound;
    case min_items:
    case max_items:
    case extra_items: return Category::item_count;
    case unique_items: return Category::duplicate_item;
    case required:
    case dependency: return Category::missing_field;
    case extra_property: return Category::extra_field;
    case no_branch:
    case many_branches: return Category::union_mismatch;
    case rule: return Category::rule_violation;
    case work_limit: return Category::limit_exceeded;
    case false_schema:
    case multiple_of:
    case min_contains:
    case max_contains:
    case min_properties:
    case max_properties:
    case property_name:
    case negation: break;
  }
  return Category::other_constraint;
}

}  // namespace holdform::diagnosis
