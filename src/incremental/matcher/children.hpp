// What a Form demands of the members and items of a value. Each atom is asked what it wants of one
// child, and the answers are that child's Terms. If one subschema has "a" under `properties`, and
// another has only `additionalProperties`, then the member "a" gets a term from each.
//
// `unevaluatedProperties` and `unevaluatedItems` add their term only for a child that no other
// keyword can have evaluated. Where that depends on the value, the terms are too weak, and the
// Expander has added a deferred check.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "matcher/form.hpp"
#include "regex/pattern.hpp"

namespace holdform::matcher {

/// The subschemas whose keywords may evaluate a child on behalf of an `unevaluated` keyword.
struct Evaluators {
  std::vector<const Node*> nodes;
  /// False if some of them count only where a branch or a condition holds.
  bool certain = true;
  /// Whether any of them may hold though a form does not say so, as a branch of `anyOf` may.
  bool optional = false;
  /// Whether a dynamic reference hides more of them.
  bool hidden = false;
};
[[nodiscard]] Evaluators evaluators_of(const Node& node);

[[nodiscard]] std::vector<std::string_view> required_names(const Form& form);
/// Every name that the form treats apart from others, in the order written, with repeats.
[[nodiscard]] std::vector<std::string_view> known_names(const Form& form);
/// Every pattern that tells keys apart.
[[nodiscard]] std::vector<const regex::Pattern*> key_patterns(const Form& form);

[[nodiscard]] Terms member_terms(const Form& form, std::string_view name);
/// For a key that is no known name. Where `matches` is undecided, the demands are too weak.
[[nodiscard]] Terms other_member_terms(
    const Form& form, const std::function<regex::Match(const regex::Pattern&)>& matches);

/// From this index on, all items have the same terms.
[[nodiscard]] std::size_t distinct_items(const Form& form);
[[nodiscard]] Terms item_terms(const Form& form, std::size_t index);

}  // namespace holdform::matcher
