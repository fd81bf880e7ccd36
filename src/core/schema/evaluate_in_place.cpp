#include "schema/evaluator.hpp"

namespace holdform::schema {

bool Evaluator::check_in_place(const Node& node, Subject subject) {
  const InPlace& in_place = *node.in_place;
  const std::size_t errors = rule_errors_.size();
  bool valid = in_place.dynamic_default == nullptr || apply(dynamic_target(in_place), subject);
  for (const Node* const part : in_place.all) {
    if (!valid && probing()) return false;
    valid &= apply(*part, subject);
  }
  for (const Union& alternatives : in_place.unions) {
    if (!valid && probing()) return false;
    valid &= check_union(node, alternatives, subject);
  }
  if (valid) rule_errors_.resize(errors);
  if (valid || !probing()) valid &= check_conditions(node, subject);
  if (!in_place.rules.empty() && rule_variables_ && (valid || !probing())) {
    valid &= check_rules(node, subject);
  }
  return valid;
}

bool Evaluator::check_conditions(const Node& node, Subject subject) {
  const InPlace& in_place = *node.in_place;
  bool valid = true;
  if (in_place.condition != nullptr) {
    const std::size_t errors = rule_errors_.size();
    const bool met = probe(*in_place.condition, subject);
    const Node* const next = met ? in_place.then : in_place.otherwise;
    valid = !met && rule_errors_.size() > errors ? fail_rule(rule_errors_.back())
                                                 : next == nullptr || apply(*next, subject);
  }
  if (subject.type == types::object) {
    for (const InPlace::Dependent& dependent : in_place.dependents) {
      if (!valid && probing()) return false;
      if (find_member(subject.value, dependent.trigger)) valid &= apply(*dependent.node, subject);
    }
  }
  if (in_place.negated.node == nullptr) return valid;
  const std::size_t errors = rule_errors_.size();
  if (probe(*in_place.negated.node, subject.value)) {
    return fail(Check::negation, node, subject, in_place.negated.origin);
  }
  return rule_errors_.size() > errors ? fail_rule(rule_errors_.back()) : valid;
}

}  // namespace holdform::schema
