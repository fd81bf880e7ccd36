#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "holdform/json.hpp"
#include "rules/rule.hpp"

namespace holdform::schema {

/// A set of JSON Schema types. `number` is `integer | fraction`.
using Types = std::uint8_t;
namespace types {
inline constexpr Types null = 1;
inline constexpr Types boolean = 2;
inline constexpr Types integer = 4;
inline constexpr Types string = 8;
inline constexpr Types array = 16;
inline constexpr Types object = 32;
inline constexpr Types fraction = 64;
inline constexpr Types number = integer | fraction;
inline constexpr Types all = 127;
}  // namespace types

/// The one type that `value` has; 12.0 is an integer.
[[nodiscard]] Types type_of(json::Value value);

/// Which check failed. Unless a comment says otherwise, `instance` is the value at fault and
/// `limit` is the keyword's value in the schema.
enum class Check : std::uint8_t {
  false_schema,
  type,
  enumeration,  // `enum` and `const`; `choices` holds what is allowed.
  min_length,
  max_length,
  pattern,
  format,
  minimum,  // Draft 4's boolean exclusive bounds come as the exclusive checks, with the number.
  maximum,
  exclusive_minimum,
  exclusive_maximum,
  multiple_of,
  min_items,
  max_items,
  extra_items,   // A closed tuple has too many items; `count` is how many it may have.
  unique_items,  // `instance` is the repeat, and `related` the first. One for each repeat.
  min_contains,  // Also a plain `contains`. `count` items match; `limit` is a number or null.
  max_contains,  // `count` items match.
  min_properties,
  max_properties,
  required,        // `instance` is the object, and `limit` the missing name. One for each name.
  dependency,      // Like required; `related` is the key that made the name necessary.
  extra_property,  // `instance` is the key of a member that a false schema forbids.
  property_name,   // `instance` is the key.
  no_branch,       // No branch of a union passed, and none was plainly meant. Where the branches
                   // differ by a constant, `choices` holds those; `related` is the key of the
                   // discriminator in the schema, if there is one.
  many_branches,   // `count` branches of a `oneOf` passed.
  negation,
  rule,        // `limit` is the entry of `x-rules`.
  work_limit,  // The evaluation is undecided. Never dropped, whatever encloses it.
};

/// One failed check. It holds no words and no path, so collecting it allocates nothing.
struct Violation {
  Check check;
  /// The types that could pass at this place: of the whole union, if the instance itself was
  /// offered to one. It may be too wide, but never too narrow.
  Types wanted = types::all;
  std::uint32_t count = 0;
  json::Value instance;
  /// The keyword as the schema spells it. Empty for a false schema and the work limit.
  std::string_view keyword;
  json::Value limit;
  /// The subschema that holds the keyword.
  json::Value schema;
  std::optional<json::Value> related;
  std::span<const json::Value> choices;
  const regex::Pattern* pattern = nullptr;
  const rules::Rule* rule = nullptr;
  rules::Fault fault;
};

}  // namespace holdform::schema
