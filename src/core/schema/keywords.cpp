#include "schema/keywords.hpp"

#include <algorithm>
#include <array>

#include "schema/lookup.hpp"

namespace holdform::schema {

namespace {

constexpr Draft d4 = Draft::draft4;
constexpr Draft d6 = Draft::draft6;
constexpr Draft d7 = Draft::draft7;
constexpr Draft d19 = Draft::draft2019_09;
constexpr Draft d20 = Draft::draft2020_12;
using V = Vocabulary;

constexpr std::array<Keyword, key_count> table{{
    {"$schema", Key::schema, Shape::uri, V::core, d4, d20},
    {"id", Key::legacy_id, Shape::text, V::core, d4, d4},
    {"$id", Key::id, Shape::identifier, V::core, d6, d20},
    {"$anchor", Key::anchor, Shape::anchor, V::core, d19, d20},
    {"$dynamicAnchor", Key::dynamic_anchor, Shape::anchor, V::core, d20, d20},
    {"$recursiveAnchor", Key::recursive_anchor, Shape::flag, V::core, d19, d19},
    {"$vocabulary", Key::vocabulary, Shape::flag_map, V::core, d19, d20},
    {"$comment", Key::comment, Shape::text, V::core, d7, d20},
    {"$defs", Key::defs, Shape::schema_map, V::core, d19, d20},
    {"definitions", Key::definitions, Shape::schema_map, V::retained, d4, d20},
    {"title", Key::title, Shape::text, V::meta_data, d4, d20},
    {"description", Key::description, Shape::text, V::meta_data, d4, d20},
    {"default", Key::default_value, Shape::any, V::meta_data, d4, d20},
    {"examples", Key::examples, Shape::list, V::meta_data, d6, d20},
    {"deprecated", Key::deprecated, Shape::flag, V::meta_data, d19, d20},
    {"readOnly", Key::read_only, Shape::flag, V::meta_data, d7, d20},
    {"writeOnly", Key::write_only, Shape::flag, V::meta_data, d7, d20},
    {"contentEncoding", Key::content_encoding, Shape::text, V::content, d7, d20},
    {"contentMediaType", Key::content_media_type, Shape::text, V::content, d7, d20},
    {"contentSchema", Key::content_schema, Shape::schema, V::content, d19, d20},
    {"$ref", Key::ref, Shape::reference, V::core, d4, d20},
    {"$dynamicRef", Key::dynamic_ref, Shape::reference, V::core, d20, d20},
    {"$recursiveRef", Key::recursive_ref, Shape::reference, V::core, d19, d19},
    {"allOf", Key::all_of, Shape::schemas, V::applicator, d4, d20},
    {"anyOf", Key::any_of, Shape::schemas, V::applicator, d4, d20},
    {"oneOf", Key::one_of, Shape::schemas, V::applicator, d4, d20},
    {"not", Key::negation, Shape::schema, V::applicator, d4, d20},
    {"if", Key::condition, Shape::schema, V::applicator, d7, d20},
    {"then", Key::then, Shape::schema, V::applicator, d7, d20},
    {"else", Key::otherwise, Shape::schema, V::applicator, d7, d20},
    {"dependentSchemas", Key::dependent_schemas, Shape::schema_map, V::applicator, d19, d20},
    {"dependencies", Key::dependencies, Shape::dependency_map, V::retained, d4, d20},
    {"dependentRequired", Key::dependent_required, Shape::names_map, V::validation, d19, d20},
    {"properties", Key::properties, Shape::schema_map, V::applicator, d4, d20},
    {"patternProperties", Key::pattern_properties, Shape::schema_map, V::applicator, d4, d20},
    {"additionalProperties", Key::additional_properties, Shape::schema, V::applicator, d4, d20},
    {"propertyNames", Key::property_names, Shape::schema, V::applicator, d6, d20},
    {"required", Key::required, Shape::names, V::validation, d4, d20},
    {"minProperties", Key::min_properties, Shape::count, V::validation, d4, d20},
    {"maxProperties", Key::max_properties, Shape::count, V::validation, d4, d20},
    {"prefixItems", Key::prefix_items, Shape::schemas, V::applicator, d20, d20},
    {"items", Key::items, Shape::schema_or_tuple, V::applicator, d4, d20},
    {"additionalItems", Key::additional_items, Shape::schema, V::applicator, d4, d19},
    {"contains", Key::contains, Shape::schema, V::applicator, d6, d20},
    {"minContains", Key::min_contains, Shape::count, V::validation, d19, d20},
    {"maxContains", Key::max_contains, Shape::count, V::validation, d19, d20},
    {"minItems", Key::min_items, Shape::count, V::validation, d4, d20},
    {"maxItems", Key::max_items, Shape::count, V::validation, d4, d20},
    {"uniqueItems", Key::unique_items, Shape::flag, V::validation, d4, d20},
    {"minLength", Key::min_length, Shape::count, V::validation, d4, d20},
    {"maxLength", Key::max_length, Shape::count, V::validation, d4, d20},
    {"pattern", Key::pattern, Shape::pattern, V::validation, d4, d20},
    {"format", Key::format, Shape::text, V::format, d4, d20},
    {"minimum", Key::minimum, Shape::number, V::validation, d4, d20},
    {"maximum", Key::maximum, Shape::number, V::validation, d4, d20},
    {"exclusiveMinimum", Key::exclusive_minimum, Shape::exclusive_bound, V::validation, d4, d20},
    {"exclusiveMaximum", Key::exclusive_maximum, Shape::exclusive_bound, V::validation, d4, d20},
    {"multipleOf", Key::multiple_of, Shape::positive, V::validation, d4, d20},
    {"unevaluatedItems", Key::unevaluated_items, Shape::schema, V::unevaluated, d19, d20},
    {"unevaluatedProperties", Key::unevaluated_properties, Shape::schema, V::unevaluated, d19, d20},
    {"type", Key::type, Shape::type, V::validation, d4, d20},
    {"const", Key::constant, Shape::any, V::validation, d6, d20},
    {"enum", Key::enumeration, Shape::list, V::validation, d4, d20},
}};
static_assert(std::is_sorted(table.begin(), table.end(),
                             [](const Keyword& left, const Keyword& right) {
                               return left.key < right.key;
                             }));

}  // namespace

std::span<const Keyword> keywords() {
  return table;
}

const Keyword* find_keyword(std::string_view name) {
  static const NameTable names = [] {
    NameTable all;
    for (const Keyword& keyword : table) all.add(keyword.name);
    return all;
  }();
  const std::uint32_t found = names.find(name);
  return found == absent ? nullptr : &table[found];
}

Types find_type(std::string_view name) {
  if (name == "string") return types::string;
  if (name == "object") return types::object;
  if (name == "array") return types::array;
  if (name == "integer") return types::integer;
  if (name == "number") return types::number;
  if (name == "boolean") return types::boolean;
  return name == "null" ? types::null : 0;
}

const Keyword* Dialect::find(std::string_view name) const {
  const Keyword* const keyword = find_keyword(name);
  if (keyword == nullptr || draft < keyword->first || (declared && draft > keyword->last)) {
    return nullptr;
  }
  return (vocabularies & bit(keyword->vocabulary_in(draft))) != 0 ? keyword : nullptr;
}

}  // namespace holdform::schema
