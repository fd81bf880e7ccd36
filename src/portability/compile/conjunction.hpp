#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "schema/node.hpp"

namespace holdform::compile {

using Nodes = std::vector<const schema::Node*>;

/// All the subschemas that apply to one value, with `$ref` and `allOf` followed.
struct Conjunction {
  Nodes nodes;
  /// The unions among them for which no branch has been chosen.
  std::vector<const schema::Union*> unions;
  /// Subschemas that apply to some values only. They bring fields that a closed object must
  /// leave room for, and no constraint.
  Nodes possible;
  /// The nodes before this one came from an enclosing choice.
  std::size_t inherited = 0;

  /// These return the work done.
  std::size_t add(const Nodes& more);
  std::size_t add_possible(const Nodes& more);

  /// What is left for the branches of the first union to be added to.
  [[nodiscard]] Conjunction without_first_union() const;

  [[nodiscard]] schema::Types types() const;
  /// Whether `type`, `enum` or `const` narrows the types.
  [[nodiscard]] bool is_typed() const;
  /// The types that some keyword is about.
  [[nodiscard]] schema::Types implied_types() const;
  [[nodiscard]] bool declares_properties() const;
  /// The values of `among` that every enumeration lists; null if there is no enumeration.
  [[nodiscard]] std::shared_ptr<const schema::ValueTable> choices(schema::Types among) const;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the 0 of a comparison for a pointer.
  friend auto operator<=>(const Conjunction&, const Conjunction&) = default;
};

/// Appends the subschemas that `node` applies to the member `name`.
void append_member_schemas(const schema::Node& node, std::string_view name, regex::Budget& budget,
                           Nodes& out);

}  // namespace holdform::compile
