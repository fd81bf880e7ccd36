// What one provider does with a JSON Schema, read from a dated table. See docs/schemas/dialects.md.
//
//   const Dialect* strict = dialect::find_built_in("openai-strict");
//   strict->support("oneOf");      // Support::rejected
//   strict->rules.closed_objects;  // true
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace holdform::dialect {

/// From best to worst. An annotation that is accepted counts as unenforced.
enum class Support : std::uint8_t { enforced, unenforced, rejected };

enum class Recursion : std::uint8_t {
  any,
  /// Every cycle must pass an optional property, an array that may be empty, or a union.
  finite,
  none,
};

using Names = std::vector<std::string>;
inline constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// Each member is the rule of the same name in a table. The defaults allow everything.
struct Rules {
  /// The root must say `"type": "object"`.
  bool root_object = false;
  Names root_forbids;
  /// A pattern that the names of the root's properties must match, or nothing.
  std::string root_property_names;

  /// Types may be in capitals and keywords in snake_case, and `nullable` stands for null.
  bool open_api = false;
  /// Whether `true` and `false` may stand for a schema, other than as `additionalProperties`.
  bool boolean_schemas = true;
  /// Unless empty, every schema needs one of these keywords.
  Names typed_by;
  bool type_arrays = true;
  Names type_array_forbids;
  /// `items` only on an array, and `properties` and `required` only on an object.
  bool keywords_match_type = false;
  /// Unless empty, the JSON types that `enum` and `const` may hold.
  Names value_types;
  Support other_values = Support::rejected;

  /// Every object needs `"additionalProperties": false`.
  bool closed_objects = false;
  /// An object with `properties` and no `additionalProperties` is read as closed.
  bool closes_objects = false;
  bool all_required = false;
  /// What becomes of a name in `required` that is not in `properties`.
  Support undeclared_required = Support::enforced;
  /// Whether an object below the root may have no properties.
  bool empty_objects = true;

  /// An array needs `items`, even beside `prefixItems`.
  bool arrays_need_items = false;
  /// `items` as an array of schemas.
  bool tuple_items = true;
  /// `prefixItems` is ignored beside `items`.
  bool items_hide_prefix = false;
  /// A tuple is given exactly the items that it lists, whatever its counts allow.
  bool fixed_tuples = false;

  /// Bounds are enforced on integers, and not on other numbers.
  bool integer_bounds_only = false;
  /// Draft 4's `"exclusiveMinimum": true`.
  bool boolean_bounds = true;

  /// The formats of strings that are enforced, where `format` itself is.
  Names formats;
  Support other_formats = Support::unenforced;
  /// Other formats have at times been rejected, so a compiled schema leaves them to words.
  bool risky_formats = false;
  /// Of "lookaround", "backreference", "word_boundary" and "unicode_property".
  Names pattern_forbids;
  /// A pattern must begin with ^ and end with $.
  bool anchored_patterns = false;

  Names any_of_forbids;
  /// Constraints beside `anyOf` or `oneOf` are ignored.
  bool unions_hide_siblings = false;
  /// The members of `allOf` are merged, so they must not give one keyword two values.
  bool all_of_merges = false;
  /// Keywords that a member of `allOf` may hold only if it is the sole member.
  Names all_of_member_forbids;

  /// `$ref` may name only an entry of the root's `$defs` or `definitions` (or the root).
  bool refs_to_definitions_only = false;
  bool refs_to_root = true;
  /// A `$ref` that is not "#" and does not begin with "#/".
  bool external_refs = true;
  /// The keywords that may stand beside `$ref`; and what becomes of the others.
  Names ref_siblings;
  Support other_ref_siblings = Support::enforced;
  Recursion recursion = Recursion::any;

  // Limits on one keyword.
  std::size_t max_min_items = unlimited;
  /// The largest `minLength` or `maxLength`.
  std::size_t max_length_bound = unlimited;
  /// The largest count in a pattern's {n,m}.
  std::size_t max_pattern_repeat = unlimited;
  /// Characters in one enum that has more than `long_enum_values` values.
  std::size_t max_long_enum_characters = unlimited;
  std::size_t long_enum_values = unlimited;

  // Limits on one object. A union is a property with `anyOf` or a type array.
  std::size_t max_optional_per_object = unlimited;
  std::size_t max_unions_per_object = unlimited;

  // Limits on the whole schema. A definition counts once, however often it is used.
  /// Objects within objects, through references; the root is level 1.
  std::size_t max_depth = unlimited;
  std::size_t max_properties = unlimited;
  std::size_t max_optional = unlimited;
  std::size_t max_unions = unlimited;
  std::size_t max_enum_values = unlimited;
  /// In the names of properties and definitions, and the strings of `enum` and `const`.
  std::size_t max_characters = unlimited;
  /// The sum of every `maxItems`.
  std::size_t max_items_total = unlimited;
  /// A schema of this many bytes has been seen to fail. It earns advice, not a rejection.
  std::size_t risky_bytes = unlimited;
};

struct KeywordEntry {
  Support support = Support::unenforced;
  /// What the provider does with it, where "not enforced" would say too little.
  std::string note;
};

struct Dialect {
  std::string name;
  /// Where a request carries such a schema.
  std::string title;
  /// When the table was last compared with its sources, as YYYY-MM-DD.
  std::string date;
  /// "*" stands for every keyword without an entry, be it standard or not.
  std::map<std::string, KeywordEntry, std::less<>> keywords;
  Rules rules;

  [[nodiscard]] const KeywordEntry& entry(std::string_view keyword) const;
  [[nodiscard]] Support support(std::string_view keyword) const { return entry(keyword).support; }
};

[[nodiscard]] bool contains(const Names& names, std::string_view name);
[[nodiscard]] std::string_view name(Support support);

/// A table that cannot be used. `what()` reads "FILE:LINE:COLUMN: PROBLEM (at POINTER)".
class DialectError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reads a table, which may extend a built-in one. Throws DialectError, which calls it `file`.
[[nodiscard]] Dialect parse_dialect(std::string_view text, const std::string& file);

[[nodiscard]] std::span<const Dialect> built_in_dialects();
/// Null for an unknown name.
[[nodiscard]] const Dialect* find_built_in(std::string_view name);
/// The text of a built-in table; empty for an unknown name.
[[nodiscard]] std::string_view built_in_table(std::string_view name);

}  // namespace holdform::dialect
