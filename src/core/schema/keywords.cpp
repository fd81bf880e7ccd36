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
    {"$schema", Key::schema, KeywordType::uri, V::core, d4, d20},
    {"id", Key::legacy_id, KeywordType::text, V::core, d4, d4},
    {"$id", Key::id, KeywordType::identifier, V::core, d6, d20},
    {"$anchor", Key::anchor, KeywordType::anchor, V::core, d19, d20},
    {"$dynamicAnchor", Key::dynamic_anchor, KeywordType::anchor, V::core, d20, d20},
    {"$recursiveAnchor", Key::recursive_anchor, KeywordType::flag, V::core, d19, d19},
    {"$vocabulary", Key::vocabulary, KeywordType::flag_map, V::core, d19, d20},
    {"$comment", Key::comment, KeywordType::text, V::core, d7, d20},
    {"$defs", Key::defs, KeywordType::schema_map, V::core, d19, d20},
    {"definitions", Key::definitions, KeywordType::schema_map, V::retained, d4, d20},
    {"title", Key::title, KeywordType::text, V::meta_data, d4, d20},
    {"description", Key::description, KeywordType::text, V::meta_data, d4, d20},
    {"default", Key::default_value, KeywordType::any, V::meta_data, d4, d20},
    {"examples", Key::examples, KeywordType::list, V::meta_data, d6, d20},
    {"deprecated", Key::deprecated, KeywordType::flag, V::meta_data, d19, d20},
    {"readOnly", Key::read_only, KeywordType::flag, V::meta_data, d7, d20},
    {"writeOnly", Key::write_only, KeywordType::flag, V::meta_data, d7, d20},
    {"contentEncoding", Key::content_encoding, KeywordType::text, V::content, d7, d20},
    {"contentMediaType", Key::content_media_type, KeywordType::text, V::content, d7, d20},
    {"contentSchema", Key::content_schema, KeywordType::schema, V::content, d19, d20},
    {"$ref", Key::ref, KeywordType::reference, V::core, d4, d20},
    {"$dynamicRef", Key::dynamic_ref, KeywordType::reference, V::core, d20, d20},
    {"$recursiveRef", Key::recursive_ref, KeywordType::reference, V::core, d19, d19},
    {"allOf", Key::all_of, KeywordType::schemas, V::applicator, d4, d20},
    {"anyOf", Key::any_of, KeywordType::schemas, V::applicator, d4, d20},
    {"oneOf", Key::one_of, KeywordType::schemas, V::applicator, d4, d20},
    {"not", Key::negation, KeywordType::schema, V::applicator, d4, d20},
    {"if", Key::condition, KeywordType::schema, V::applicator, d7, d20},
    {"then", Key::then, KeywordType::schema, V::applicator, d7, d20},
    {"else", Key::otherwise, KeywordType::schema, V::applicator, d7, d20},
    {"dependentSchemas", Key::dependent_schemas, KeywordType::schema_map, V::applicator, d19, d20},
    {"dependencies", Key::dependencies, KeywordType::dependency_map, V::retained, d4, d20},
    {"dependentRequired", Key::dependent_required, KeywordType::names_map, V::validation, d19, d20},
    {"properties", Key::properties, KeywordType::schema_map, V::applicator, d4, d20},
    {"patternProperties", Key::pattern_properties, KeywordType::schema_map, V::applicator, d4, d20},
    {"additionalProperties", Key::additional_properties, KeywordType::schema, V::applicator, d4,
     d20},
    {"propertyNames", Key::property_names, KeywordType::schema, V::applicator, d6, d20},
    {"required", Key::required, KeywordType::names, V::validation, d4, d20},
    {"minProperties", Key::min_properties, KeywordType::count, V::validation, d4, d20},
    {"maxProperties", Key::max_properties, KeywordType::count, V::validation, d4, d20},
    {"prefixItems", Key::prefix_items, KeywordType::schemas, V::applicator, d20, d20},
    {"items", Key::items, KeywordType::schema_or_tuple, V::applicator, d4, d20},
    {"additionalItems", Key::additional_items, KeywordType::schema, V::applicator, d4, d19},
    {"contains", Key::contains, KeywordType::schema, V::applicator, d6, d20},
    {"minContains", Key::min_contains, KeywordType::count, V::validation, d19, d20},
    {"maxContains", Key::max_contains, KeywordType::count, V::validation, d19, d20},
    {"minItems", Key::min_items, KeywordType::count, V::validation, d4, d20},
    {"maxItems", Key::max_items, KeywordType::count, V::validation, d4, d20},
    {"uniqueItems", Key::unique_items, KeywordType::flag, V::validation, d4, d20},
    {"minLength", Key::min_length, KeywordType::count, V::validation, d4, d20},
    {"maxLength", Key::max_length, KeywordType::count, V::validation, d4, d20},
    {"pattern", Key::pattern, KeywordType::pattern, V::validation, d4, d20},
    {"format", Key::format, KeywordType::text, V::format, d4, d20},
    {"minimum", Key::minimum, KeywordType::number, V::validation, d4, d20},
    {"maximum", Key::maximum, KeywordType::number, V::validation, d4, d20},
    {"exclusiveMinimum", Key::exclusive_minimum, KeywordType::exclusive_bound, V::validation, d4,
     d20},
    {"exclusiveMaximum", Key::exclusive_maximum, KeywordType::exclusive_bound, V::validation, d4,
     d20},
    {"multipleOf", Key::multiple_of, KeywordType::positive, V::validation, d4, d20},
    {"unevaluatedItems", Key::unevaluated_items, KeywordType::schema, V::unevaluated, d19, d20},
    {"unevaluatedProperties", Key::unevaluated_properties, KeywordType::schema, V::unevaluated, d19,
     d20},
    {"type", Key::type, KeywordType::type, V::validation, d4, d20},
    {"const", Key::constant, KeywordType::any, V::validation, d6, d20},
    {"enum", Key::enumeration, KeywordType::list, V::validation, d4, d20},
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

bool is_limit_keyword(std::string_view name) {
  const Keyword* const keyword = find_keyword(name);
  if (keyword == nullptr || keyword->key == Key::format) return false;
  return keyword->key == Key::min_properties || keyword->key == Key::max_properties ||
         (keyword->key >= Key::contains && keyword->key <= Key::multiple_of);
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

const Keyword* KeywordRules::find(std::string_view name) const {
  const Keyword* const keyword = find_keyword(name);
  if (keyword == nullptr || draft < keyword->first || (declared && draft > keyword->last)) {
    return nullptr;
  }
  return (vocabularies & bit(keyword->vocabulary_in(draft))) != 0 ? keyword : nullptr;
}

}  // namespace holdform::schema
