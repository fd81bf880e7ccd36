// The keywords of every draft, in one table that the compiler and the meta-schemas both read.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "holdform/schema.hpp"
#include "schema/violation.hpp"

namespace holdform::schema {

/// In no draft, so it counts in all of them, even beside `$ref`.
inline constexpr std::string_view rules_keyword = "x-rules";
inline constexpr std::string_view grounded_keyword = "x-grounded";

/// Those before `ref` constrain nothing. The keywords of each group of checks stand together.
enum class Key : std::uint8_t {
  schema,
  legacy_id,
  id,
  anchor,
  dynamic_anchor,
  recursive_anchor,
  vocabulary,
  comment,
  defs,
  definitions,
  title,
  description,
  default_value,
  examples,
  deprecated,
  read_only,
  write_only,
  content_encoding,
  content_media_type,
  content_schema,
  ref,
  dynamic_ref,
  recursive_ref,
  all_of,
  any_of,
  one_of,
  negation,
  condition,
  then,
  otherwise,
  dependent_schemas,
  dependencies,
  dependent_required,
  properties,
  pattern_properties,
  additional_properties,
  property_names,
  required,
  min_properties,
  max_properties,
  prefix_items,
  items,
  additional_items,
  contains,
  min_contains,
  max_contains,
  min_items,
  max_items,
  unique_items,
  min_length,
  max_length,
  pattern,
  format,
  minimum,
  maximum,
  exclusive_minimum,
  exclusive_maximum,
  multiple_of,
  unevaluated_items,
  unevaluated_properties,
  type,
  constant,
  enumeration,
};
inline constexpr std::size_t key_count = static_cast<std::size_t>(Key::enumeration) + 1;

/// What a keyword's value must be.
enum class KeywordType : std::uint8_t {
  any,
  text,
  flag,
  number,
  positive,
  count,
  list,
  names,
  type,
  pattern,
  uri,
  reference,
  identifier,
  anchor,
  exclusive_bound,  // A number, or in draft 4 a boolean.
  flag_map,
  names_map,
  schema,
  schemas,
  schema_or_tuple,
  schema_map,
  dependency_map,
};

enum class Vocabulary : std::uint8_t {
  core,
  applicator,
  unevaluated,
  validation,
  meta_data,
  format,
  content,
  retained,  // In no vocabulary since 2019-09, but still understood.
};

struct Keyword {
  std::string_view name;
  Key key;
  KeywordType keyword_type;
  Vocabulary vocabulary;
  Draft first;
  Draft last;

  [[nodiscard]] bool constrains() const { return key >= Key::ref; }
  [[nodiscard]] bool is_in(Draft draft) const { return first <= draft && draft <= last; }
  /// The vocabulary that holds the keyword in `draft`.
  [[nodiscard]] Vocabulary vocabulary_in(Draft draft) const {
    const bool split = draft == Draft::draft2020_12;
    return vocabulary == Vocabulary::unevaluated && !split ? Vocabulary::applicator : vocabulary;
  }
};

/// In the order of Key.
[[nodiscard]] std::span<const Keyword> keywords();
/// Null for a name that is a keyword in no draft.
[[nodiscard]] const Keyword* find_keyword(std::string_view name);

/// Whether it sets a range, a multiple, a length, a count or a pattern. A decoder that enforces
/// such a keyword can change a fact to make it fit.
[[nodiscard]] bool is_limit_keyword(std::string_view name);

/// What a name under `type` allows; nothing if it is unknown.
[[nodiscard]] Types find_type(std::string_view name);

/// How the keywords of one schema resource are read.
struct KeywordRules {
  Draft draft = Draft::draft2020_12;
  /// Whether `$schema` chose the draft. If not, the keywords of earlier drafts count too.
  bool declared = false;
  /// Gemini's OpenAPI form, with types in capitals and `nullable`.
  bool open_api = false;
  /// A bit for each Vocabulary in use.
  unsigned vocabularies = ~0U;

  /// Null for a name that is only an annotation here.
  [[nodiscard]] const Keyword* find(std::string_view name) const;
  /// Up to draft 7, `$ref` hides the keywords beside it.
  [[nodiscard]] bool ref_hides_siblings() const { return draft <= Draft::draft7; }
};

[[nodiscard]] constexpr unsigned bit(Vocabulary vocabulary) {
  return 1U << static_cast<unsigned>(vocabulary);
}

}  // namespace holdform::schema
