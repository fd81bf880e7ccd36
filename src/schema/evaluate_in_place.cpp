#include "schema/evaluator.hpp"

namespace holdform::schema {

bool Evaluator::check_in_place(const Node& node, Subject subject) {
  const InPlace& in_place = *node.in_place;
  bool valid = in_place.dynamic_default == nullptr || apply(dynamic_target(in_place), subject);
  for (const Node* const part : in_place.all) {
    if (!valid && probing()) return false;
    valid &= apply(*part, subject);
  }
  for (const Union& alternatives : in_place.unions) {
    if (!valid && probing()) return false;
    valid &= check_union(node, alternatives, subject);
  }
  if (valid || !probing()) valid &= check_conditions(node, subject);
  return valid;
}

bool Evaluator::check_conditions(const Node& node, Subject subject) {
  const InPlace& in_place = *node.in_place;
  bool valid = true;
  if (in_place.condition != nullptr) {
    const Node* const next =
        probe(*in_place.condition, subject) ? in_place.then : in_place.otherwise;
    valid = next == nullptr || apply(*next, subject);
  }
  if (subject.type == types::object) {
    for (const InPlace::Dependent& dependent : in_place.dependents) {
      if (!valid && probing()) return false;
      if (find_member(subject.value, dependent.trigger)) valid &= apply(*dependent.node, subject);
    }
  }
  if (in_place.negated.node != nullptr && probe(*in_place.negated.node, subject.value)) {
    valid = fail(Check::negation, node, subject, in_place.negated.origin);
  }
  return valid;
}

}  // namespace holdform::schema
