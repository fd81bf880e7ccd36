#pragma once

#include <cstdint>
#include <string_view>

#include "text/strings.hpp"

namespace holdform::files {

/// What the keys of an object mean, in a schema or in a document that holds schemas.
enum class Role : std::uint8_t {
  keywords,
  /// The author's own, as under `properties`. Each names an object of keywords.
  names,
  /// Nothing, as under `default`.
  data,
};

/// The role of the value at `key`. An array hands its own role to its items.
[[nodiscard]] inline Role role_under(Role parent, std::string_view key) {
  if (parent != Role::keywords) return parent == Role::names ? Role::keywords : Role::data;
  if (text::is_one_of(key, {"properties", "patternProperties", "dependentSchemas", "dependencies",
                            "$defs", "definitions", "schemas", "responses"})) {
    return Role::names;
  }
  const bool holds_data = text::is_one_of(
      key, {"enum", "const", "default", "example", "examples", "dependentRequired", "mapping"});
  return holds_data ? Role::data : Role::keywords;
}

}  // namespace holdform::files
