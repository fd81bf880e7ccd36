#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "holdform/json.hpp"
#include "schema/keywords.hpp"
#include "schema/node.hpp"
#include "schema/sources.hpp"

namespace holdform::schema {

/// The keywords that constrain in one schema object. Each value has the shape that its keyword
/// needs, though the subschemas in it have not been looked at.
class Written {
 public:
  /// Throws SchemaError.
  Written(json::Value schema, const KeywordRules& keyword_rules, const Sources& sources);

  [[nodiscard]] bool has(Key key) const { return has_any(key, key); }
  [[nodiscard]] bool has_any(Key first, Key last) const {
    return (present_ & (2 * mask(last) - mask(first))) != 0;
  }
  /// Null if the keyword is absent.
  json::Value operator[](Key key) const { return values_[static_cast<std::size_t>(key)]; }
  [[nodiscard]] Origin origin(Key key) const {
    return {keywords()[static_cast<std::size_t>(key)].name, (*this)[key]};
  }
  [[nodiscard]] Size size(Key min, Key max) const;

 private:
  static_assert(key_count < 64);
  static constexpr std::uint64_t mask(Key key) {
    return std::uint64_t{1} << static_cast<unsigned>(key);
  }

  std::uint64_t present_ = 0;
  std::array<json::Value, key_count> values_;
};

}  // namespace holdform::schema
