// The standard meta-schemas, generated from the keyword table so that they resolve offline.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "holdform/schema.hpp"
#include "schema/keywords.hpp"

namespace holdform::schema {

/// The draft that a `$schema` names, in any of its usual spellings. The address without a
/// version gives `unversioned`.
[[nodiscard]] std::optional<Draft> find_draft(std::string_view uri, Draft unversioned);
/// The standard vocabulary that a key of `$vocabulary` names.
[[nodiscard]] std::optional<Vocabulary> find_vocabulary(std::string_view uri);
/// The text of a standard meta-schema, or of the part for one vocabulary.
[[nodiscard]] std::optional<std::string> find_meta_schema(std::string_view uri);

}  // namespace holdform::schema
