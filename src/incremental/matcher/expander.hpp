// Turns Terms into Forms, which is to say that it brings a schema's logic into disjunctive normal
// form. `allOf` is merged, `not` is pushed inward, and `oneOf`, `if` and dependencies become unions
// of intersections. For example,
//
//   {"type": "object", "if": {"required": ["a"]}, "then": {"required": ["b"]}}
//
// becomes two forms: objects that have "a" and "b", and objects that lack "a".
//
// A normal form can be exponentially large, and some keywords have no opposite that an atom can
// state. In both cases the term is kept whole as a deferred atom, which the evaluator checks when
// the value closes. So the forms always mean exactly what the terms do, and a limit on work changes
// only how early a fault is found.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>

#include "matcher/form.hpp"

namespace holdform::matcher {

class Expander {
 public:
  explicit Expander(bool rules) : rules_(rules) {}

  [[nodiscard]] Forms expand(std::span<const Term> terms);

 private:
  /// Forms that an intersection may have. Each may become a thread of the machine.
  static constexpr std::size_t max_forms = 128;

  /// Null while the term is being expanded further up, or too deep down.
  const Forms* try_expand(const Term& term);
  Forms forms_of(const Term& term);
  Forms passing(const Node& node);
  void add_in_place(const Node& node, Forms& forms);
  std::optional<Forms> with_union(const Forms& forms, const schema::Union& alternatives);
  /// Narrows the forms of one branch of a `oneOf` to the values that fail another branch.
  void rule_out(Forms& forms, const Node& excluded);
  /// The intersection of two unions. Gives nothing if it would have too many forms.
  std::optional<Forms> both(const Forms& left, const Forms& right);
  std::optional<Forms> both(const Forms& left, const Term& right);
  /// (`forms` and `condition` and `then`) or (`forms`, not `condition`, and `otherwise`).
  std::optional<Forms> choice(const Forms& forms, const Node& condition, const Term& then,
                              const Term& otherwise);
  /// Drops the types that plainly cannot pass. It looks only at lists and required members.
  void narrow(Form& form);
  bool is_plainly_empty(const Terms& terms);

  // A value fails a subschema if it fails any one keyword, so each keyword adds its own forms.
  Forms failing(const Node& node);
  void add_failing_in_place(const Node& node, Forms& forms);
  std::optional<Forms> failing_union(const schema::Union& alternatives);
  Forms with_extras_named(Form form);

  bool rules_;
  /// Empty while a term is being expanded.
  std::unordered_map<std::uintptr_t, std::optional<Forms>> known_;
  std::size_t depth_ = 0;
  std::size_t members_entered_ = 0;
  std::int64_t work_left_ = 0;
};

[[nodiscard]] Atom deferred_atom(const Term& term, std::string_view keyword);
[[nodiscard]] Form with_member(std::string_view name);
[[nodiscard]] Form without_member(std::string_view name);
void append(Forms& forms, Forms more);

}  // namespace holdform::matcher
