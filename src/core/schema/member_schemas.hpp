// Which subschemas apply to the member of an object with a given key.
#pragma once

#include <cstdint>

#include "regex/pattern.hpp"
#include "schema/node.hpp"

namespace holdform::schema {

/// Calls `visit(const Node&, const char* keyword)` for the key's entry in `properties` and for each
/// entry of `patternProperties` that it matches, or else for `additionalProperties`. Returns
/// whether any of them applies, or may.
///
/// `listed` is what `checks.names` finds for the key, and `match(const regex::Pattern&)` gives a
/// regex::Match for it. Where that is undecided, neither the pattern's subschema nor
/// `additionalProperties` is sure to apply, so neither is visited.
template <typename MatchKey, typename Visit>
[[gnu::always_inline]] inline bool for_each_member_schema(const ObjectChecks& checks,
                                                          std::uint32_t listed, MatchKey match,
                                                          Visit visit) {
  bool covered = listed != absent && checks.properties[listed].node != nullptr;
  if (covered) visit(*checks.properties[listed].node, "properties");
  for (const ObjectChecks::Patterned& patterned : checks.patterned) {
    const regex::Match found = match(*patterned.pattern);
    covered |= found != regex::Match::no;
    if (found == regex::Match::yes) visit(*patterned.node, "patternProperties");
  }
  if (covered || checks.additional.node == nullptr) return covered;
  visit(*checks.additional.node, "additionalProperties");
  return true;
}

}  // namespace holdform::schema
