// Rules run like any other assertion. Only when the whole instance has been judged is it known
// which parts are malformed; the broken rules then run again, to see which depend on those parts.

#include "schema/evaluator.hpp"

namespace holdform::schema {

namespace {

bool is_malformed(const Violation& violation) {
  if (violation.check == Check::type) return true;
  if (violation.check == Check::no_branch && violation.instance.is_container()) return true;
  return (violation.check == Check::no_branch || violation.check == Check::enumeration) &&
         (type_of(violation.instance) & violation.wanted) == 0;
}

rules::Doubts doubts_of(std::span<const Violation> violations) {
  rules::Doubts doubts;
  for (const Violation& violation : violations) {
    if (violation.check == Check::required || violation.check == Check::dependency) {
      doubts.fields.emplace(violation.instance.node(), violation.limit.string());
    } else if (is_malformed(violation)) {
      doubts.values.insert(violation.instance.node());
    }
  }
  return doubts;
}

}  // namespace

bool Evaluator::check_rules(const Node& node, Subject subject) {
  bool valid = true;
  for (const RuleCheck& check : node.in_place->rules) {
    if (!valid && probing()) break;
    const rules::Result result =
        check.rule.run({subject.value, *rule_variables_, steps_, regex_budget_});
    if (result.status == rules::Status::past_limit) return give_up(subject.value);
    if (result.status == rules::Status::holds) continue;
    const Breach breach{&node, &check, subject.value, result.fault};
    if (result.fault.problem != nullptr && probing()) rule_errors_.push_back(breach);
    valid = fail_rule(breach);
  }
  return valid;
}

bool Evaluator::fail_rule(const Breach& breach) {
  fail(Check::rule, *breach.node, {breach.value, absent, type_of(breach.value), types::all},
       breach.check->origin);
  if (probing()) return false;
  out_->back().rule = &breach.check->rule;
  out_->back().fault = breach.fault;
  return false;
}

void Evaluator::drop_doubtful_rules(std::size_t first) {
  const auto is_rule = [](const Violation& violation) { return violation.check == Check::rule; };
  const auto begin = out_->begin() + static_cast<std::ptrdiff_t>(first);
  if (std::none_of(begin, out_->end(), is_rule)) return;
  const rules::Doubts doubts = doubts_of({begin, out_->end()});
  if (doubts.values.empty() && doubts.fields.empty()) return;
  const auto is_doubtful = [&](const Violation& violation) {
    if (!is_rule(violation)) return false;
    const rules::Status status =
        violation.rule->run({violation.instance, *rule_variables_, steps_, regex_budget_, &doubts})
            .status;
    if (status == rules::Status::past_limit) give_up(violation.instance);
    return status != rules::Status::broken;
  };
  out_->erase(std::remove_if(begin, out_->end(), is_doubtful), out_->end());
}

}  // namespace holdform::schema
