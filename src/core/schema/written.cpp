#include "schema/written.hpp"

#include <algorithm>
#include <utility>

#include "json/number.hpp"

namespace holdform::schema {

namespace {

bool is_schema(json::Value value) {
  return value.is_object() || value.is_boolean();
}

bool is_names(json::Value value) {
  const auto items = value.items();
  return value.is_array() &&
         std::all_of(items.begin(), items.end(), [](json::Value item) { return item.is_string(); });
}

bool is_count(json::Value value) {
  return type_of(value) == types::integer && json::Number(value.digits()) >= json::Number();
}

/// What a value of `shape` must be, if `value` is not that. Spellings of other drafts pass.
const char* unmet(KeywordType keyword_type, json::Value value) {
  const auto unless = [](bool holds, const char* wanted) { return holds ? nullptr : wanted; };
  switch (keyword_type) {
    case KeywordType::any: break;
    case KeywordType::text:
    case KeywordType::pattern:
    case KeywordType::uri:
    case KeywordType::reference:
    case KeywordType::identifier:
    case KeywordType::anchor: return unless(value.is_string(), "a string");
    case KeywordType::flag: return unless(value.is_boolean(), "true or false");
    case KeywordType::number: return unless(value.is_number(), "a number");
    case KeywordType::exclusive_bound:
      return unless(value.is_number() || value.is_boolean(), "a number");
    case KeywordType::positive:
      return unless(value.is_number() && json::Number(value.digits()) > json::Number(),
                    "a number above 0");
    case KeywordType::count: return unless(is_count(value), "a whole number, 0 or more");
    case KeywordType::list: return unless(value.is_array(), "an array");
    case KeywordType::names:
      return unless(is_names(value) || value.is_boolean(), "an array of strings");
    case KeywordType::type:
      return unless(value.is_string() || (is_names(value) && value.size() > 0),
                    "the name of a type, or an array of such names");
    case KeywordType::schema: return unless(is_schema(value), "a schema (an object or a boolean)");
    case KeywordType::schemas:
      return unless(value.is_array() && value.size() > 0, "an array of one schema or more");
    case KeywordType::schema_or_tuple:
      return unless(is_schema(value) || value.is_array(), "a schema (an object or a boolean)");
    case KeywordType::flag_map:
    case KeywordType::names_map:
    case KeywordType::schema_map:
    case KeywordType::dependency_map: return unless(value.is_object(), "an object");
  }
  return nullptr;
}

void check_shape(const Keyword& keyword, json::Value value, const Sources& sources) {
  if (const char* const wanted = unmet(keyword.keyword_type, value)) {
    sources.refuse(value, cite(keyword.name) + " must be " + wanted + ", not " + cite(value));
  }
  if (keyword.keyword_type != KeywordType::names_map &&
      keyword.keyword_type != KeywordType::dependency_map)
    return;
  for (const json::Member entry : value.members()) {
    if (is_names(entry.value) ||
        (keyword.keyword_type == KeywordType::dependency_map && is_schema(entry.value)))
      continue;
    sources.refuse(entry.value,
                   "the dependencies of " + cite(entry.name()) + " must be an array of strings");
  }
}

/// Draft 3's constraints, which would otherwise pass for annotations.
void refuse_draft3(json::Member member, const Sources& sources) {
  const char* successor = nullptr;
  if (member.name() == "divisibleBy" && member.value.is_number()) successor = "multipleOf";
  if (member.name() == "extends" && member.value.is_container()) successor = "allOf";
  if (member.name() == "disallow" && !member.value.is_boolean()) successor = "not";
  if (successor == nullptr) return;
  sources.refuse(
      member.key,
      cite(member.name()) + " belongs to draft 3, which is not supported; use " + cite(successor));
}

std::size_t to_size(json::Value count) {
  const std::optional<std::int64_t> fitting = count.to_integer();
  return fitting && std::in_range<std::size_t>(*fitting) ? std::size_t(*fitting) : SIZE_MAX;
}

}  // namespace

Written::Written(json::Value schema, const KeywordRules& keyword_rules, const Sources& sources) {
  const bool only_ref = keyword_rules.ref_hides_siblings() && schema.find("$ref");
  for (const json::Member member : schema.members()) {
    if (only_ref && member.name() != "$ref") continue;
    const Keyword* const keyword = keyword_rules.find(member.name());
    if (keyword == nullptr) {
      if (!keyword_rules.declared) refuse_draft3(member, sources);
    } else if (keyword->constrains()) {
      check_shape(*keyword, member.value, sources);
      present_ |= mask(keyword->key);
      values_[static_cast<std::size_t>(keyword->key)] = member.value;
    } else if (keyword->vocabulary == Vocabulary::core && keyword->key != Key::legacy_id &&
               keyword->key != Key::comment) {
      check_shape(*keyword, member.value, sources);
    }
  }
}

Size Written::size(Key min, Key max) const {
  return {has(min) ? to_size((*this)[min]) : 0, has(max) ? to_size((*this)[max]) : SIZE_MAX,
          origin(min), origin(max)};
}

}  // namespace holdform::schema
