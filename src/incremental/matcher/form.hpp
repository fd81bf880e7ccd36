// A schema in disjunctive form: a value passes if it fits any one Form, and it fits a Form if it
// has one of its types and passes all its atoms. What lies below a value stays a list of Terms
// until someone asks, so recursion costs nothing here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"
#include "schema/node.hpp"

namespace holdform::matcher {

using schema::Node;
using schema::Types;
namespace types = schema::types;

/// One demand on a value.
struct Term {
  enum class Sense : std::uint8_t { passes, fails, equals, never };

  Sense sense = Sense::never;
  const Node* node = nullptr;
  json::Value constant;

  static Term passing(const Node& node) { return {Sense::passes, &node, {}}; }
  static Term failing(const Node& node) { return {Sense::fails, &node, {}}; }
  static Term equal_to(json::Value constant) { return {Sense::equals, nullptr, constant}; }

  /// Distinct for distinct terms. Both kinds of node are aligned, which leaves the low bits free.
  [[nodiscard]] std::uintptr_t key() const {
    const void* const subject = node != nullptr ? static_cast<const void*>(node) : constant.node();
    return reinterpret_cast<std::uintptr_t>(subject) | static_cast<std::uintptr_t>(sense);
  }
  [[nodiscard]] bool is_never() const {
    return sense == Sense::never || (sense == Sense::passes && node->types == 0) ||
           (sense == Sense::fails && node->unchecked == types::all);
  }
  [[nodiscard]] bool is_always() const {
    return (sense == Sense::passes && node->unchecked == types::all) ||
           (sense == Sense::fails && node->types == 0);
  }
};
using Terms = std::vector<Term>;

struct Atom {
  enum class Kind : std::uint8_t {
    own,         // The keywords of `term.node` that apply no subschema in place.
    constant,    // The value is `term.constant`.
    not_listed,  // It is not in enumeration number `min` of `term.node`.
    not_limit,   // It breaks numeric limit number `min` of `term.node`.
    not_pattern,
    not_format,
    size,        // Its length or count is from `min` to `max`.
    required,    // It has the member `name`.
    member,      // The member `name`, if present, meets `term`.
    item,        // Item number `min`, if present, meets `term`.
    every_item,  // All items meet `term`.
    some_item,   // At least one item fails the `items` of `term.node`.
    some_extra,  // A member fails `additionalProperties` of `term.node`. `expand` leaves none.
    deferred,    // It meets `term`, which only the evaluator can tell; `name` is the keyword.
  };

  Kind kind;
  Term term;
  std::string_view name;
  std::size_t min = 0;
  std::size_t max = SIZE_MAX;
};

struct Form {
  Types types = types::all;
  std::vector<Atom> atoms;

  /// Calls `visit(const Node&)` for each subschema whose own keywords apply.
  template <typename Visit>
  void for_each_own(Visit visit) const {
    for (const Atom& atom : atoms) {
      if (atom.kind == Atom::Kind::own) visit(*atom.term.node);
    }
  }
};
using Forms = std::vector<Form>;

/// The finite list that a form draws its scalars from, before other atoms thin it out.
[[nodiscard]] std::optional<std::span<const json::Value>> listed_values(const Form& form);
/// Whether `value` has one of the form's types, and is in or out of each list as it must be.
[[nodiscard]] bool passes_lists(const Form& form, json::Value value);

}  // namespace holdform::matcher
