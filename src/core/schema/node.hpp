// The compiled form of a subschema. It is the same for every draft, and references are pointers,
// so the graph may have cycles; each cycle goes through an item or a member of the instance, or
// through a dynamic reference.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"
#include "json/number.hpp"
#include "schema/lookup.hpp"
#include "schema/violation.hpp"

namespace holdform::format {
struct Format;
}

namespace holdform::schema {

struct Node;

/// A keyword as the schema spells it, with its value.
struct Origin {
  std::string_view keyword;
  json::Value value;
};

/// A range of lengths or counts.
struct Size {
  std::size_t min = 0;
  std::size_t max = SIZE_MAX;
  Origin min_origin;
  Origin max_origin;
};

/// An `enum` or a `const`.
struct Enumeration {
  Origin origin;
  ValueTable choices;
};

struct StringChecks {
  Size length;
  const regex::Pattern* pattern = nullptr;
  const format::Format* format = nullptr;
  Origin pattern_origin;
  Origin format_origin;
};

struct NumberChecks {
  /// One of the four bounds, or `multiple_of`.
  struct Limit {
    Check check;
    json::Number number;
    Origin origin;
  };
  std::vector<Limit> limits;
  /// Every number in this range passes every limit. It may leave some such numbers out.
  std::int64_t safe_min = INT64_MIN;
  std::int64_t safe_max = INT64_MAX;
};

/// A keyword that holds one subschema. `node` is null if the keyword is absent.
struct Applied {
  const Node* node = nullptr;
  Origin origin;
};

struct ArrayChecks {
  Size count;
  std::vector<const Node*> prefix;
  Applied rest;
  Applied contains;
  Size matches;                     // Of `contains`.
  bool contains_evaluates = false;  // Whether a match counts for `unevaluatedItems`.
  std::optional<Origin> unique;
};

struct ObjectChecks {
  struct Property {
    json::Value name;
    const Node* node = nullptr;  // Null for a name that is only required.
    bool required = false;
  };
  struct Patterned {
    const regex::Pattern* pattern;
    const Node* node;
  };
  /// Names that are required once `trigger` is present.
  struct Dependency {
    std::string_view keyword;
    std::string_view trigger;
    std::vector<json::Value> names;
  };

  /// In the order written, and numbered alike by `names`.
  std::vector<Property> properties;
  NameTable names;
  std::size_t required = 0;
  std::vector<Patterned> patterned;
  Applied additional;
  Applied property_names;
  std::vector<Dependency> dependencies;
  Size count;
};

/// A property whose value tells the branches of a union apart.
struct Discriminator {
  json::Value key;
  ValueTable tags;
  /// For each tag, the branches that allow it.
  std::vector<std::vector<const Node*>> tagged;
  /// Branches that allow objects, and any tag.
  std::vector<const Node*> untagged;
  /// False for OpenAPI's `discriminator`, which says what was meant but rules nothing out.
  bool binding = true;
  /// In OpenAPI the name of a referenced branch is a tag too.
  NameTable names;
  std::vector<const Node*> named;
};

/// An `anyOf` or a `oneOf`.
struct Union {
  Origin origin;
  bool exclusive = false;
  std::vector<const Node*> branches;
  std::optional<Discriminator> discriminator;
  /// The only branch that allows more than null, if there is one.
  const Node* non_null = nullptr;
  /// Every value that could pass, if each branch is a list of constants or null.
  ValueTable constants;
  /// For each constant, the branches that list it.
  std::vector<std::vector<const Node*>> holders;
};

/// An entry of `x-rules`.
struct RuleCheck {
  rules::Rule rule;
  Origin origin;
};

/// Subschemas and rules that apply to the instance itself.
struct InPlace {
  struct Dependent {
    std::string_view trigger;
    const Node* node;
  };

  /// The target of `$ref`, then the members of `allOf`.
  std::vector<const Node*> all;
  std::vector<Union> unions;
  Applied negated;
  const Node* condition = nullptr;
  const Node* then = nullptr;
  const Node* otherwise = nullptr;
  std::vector<Dependent> dependents;
  /// Where a dynamic reference leads unless an enclosing Scope has `dynamic_anchor`.
  const Node* dynamic_default = nullptr;
  std::string_view dynamic_anchor;
  std::vector<RuleCheck> rules;
};

struct Unevaluated {
  Applied items;
  Applied properties;
};

/// The dynamic anchors of one schema resource. `$recursiveAnchor` has the empty name.
struct Scope {
  NameTable names;
  std::vector<const Node*> targets;
};

/// Each group of checks is null unless the subschema has one of its keywords.
struct Node {
  /// The types that could pass. It may be too wide, but never too narrow.
  Types types = types::all;
  /// What `type` allows; nothing for the false schema.
  Types declared = types::all;
  /// The types that pass with no further check.
  Types unchecked = 0;
  /// Whether a reference leads here, so that one instance may come by several ways.
  bool shared = false;
  /// What `x-grounded` says.
  std::optional<bool> grounded;
  /// The place in Program::nodes().
  std::uint32_t index = 0;
  json::Value source;
  json::Value type_keyword;
  /// Null unless the program has dynamic references and this node's resource has anchors.
  const Scope* scope = nullptr;

  std::vector<Enumeration> enumerations;
  std::unique_ptr<StringChecks> strings;
  std::unique_ptr<NumberChecks> numbers;
  std::unique_ptr<ArrayChecks> arrays;
  std::unique_ptr<ObjectChecks> objects;
  std::unique_ptr<InPlace> in_place;
  std::unique_ptr<Unevaluated> unevaluated;

  [[nodiscard]] bool is_false() const { return declared == 0; }
};

/// Calls `visit(const Node*&)` for each subschema that is sure or able to apply to the same
/// instance, but for those behind a dynamic reference.
template <typename Visit>
void for_each_edge(InPlace& in_place, Visit visit) {
  for (const Node*& node : in_place.all) visit(node);
  for (Union& alternatives : in_place.unions) {
    for (const Node*& node : alternatives.branches) visit(node);
  }
  for (const Node** node :
       {&in_place.negated.node, &in_place.condition, &in_place.then, &in_place.otherwise}) {
    if (*node != nullptr) visit(*node);
  }
  for (InPlace::Dependent& dependent : in_place.dependents) visit(dependent.node);
}

}  // namespace holdform::schema
