// The subschemas of a JSON value as a provider meets them: as written, used or not, valid or not.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::dialect {

inline constexpr std::size_t no_site = SIZE_MAX;

struct Entry {
  /// The standard spelling of the key.
  std::string_view keyword;
  json::Value key;
  json::Value value;
};

/// One place where a schema belongs.
struct Site {
  json::Value value;
  /// `no_site` for the root, and for a schema that only a reference leads to.
  std::size_t parent = no_site;
  /// The parent's keyword that holds it.
  std::string_view under;
  /// Its key, if that keyword holds a map.
  std::optional<json::Value> key;
  /// Whether it is a property that its parent requires.
  bool required = false;
  std::vector<Entry> entries;
  std::vector<std::size_t> children;
  /// Where its `$ref` leads, if that is within the value.
  std::size_t target = no_site;
  /// The names under `type`, in lower case where capitals are allowed.
  std::vector<std::string> types;

  [[nodiscard]] const Entry* find(std::string_view keyword) const;
  [[nodiscard]] bool has(std::string_view keyword) const { return find(keyword) != nullptr; }
  /// Null if the keyword is absent.
  [[nodiscard]] json::Value operator[](std::string_view keyword) const;
  /// The keyword's value, if it is a count. The OpenAPI form may write one as a string.
  [[nodiscard]] std::optional<std::size_t> count(std::string_view keyword) const;
  [[nodiscard]] std::string_view name() const { return key ? key->string() : std::string_view(); }
  [[nodiscard]] bool has_type(std::string_view type) const;
  [[nodiscard]] bool is_object() const {
    return has_type("object") || (types.empty() && has("properties"));
  }
  [[nodiscard]] bool is_definition() const { return under == "$defs" || under == "definitions"; }
};

/// The root comes first, and every site after its parent. With `open_api`, types in capitals and
/// keywords in snake_case are understood. Linear in the size of the value.
[[nodiscard]] std::vector<Site> outline(json::Value root, bool open_api);

}  // namespace holdform::dialect
