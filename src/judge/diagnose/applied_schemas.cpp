#include "diagnose/applied_schemas.hpp"

#include <algorithm>

namespace holdform::diagnosis {

void AppliedSchemas::add_applied(const schema::InPlace& in_place, json::Value value,
                                 SchemaNodes& nodes) {
  const auto add = [&](const schema::Node* node) {
    if (node != nullptr && std::ranges::find(nodes, node) == nodes.end()) nodes.push_back(node);
  };
  std::ranges::for_each(in_place.all, add);
  add(in_place.dynamic_default);
  for (const schema::Union& choice : in_place.unions) {
    std::ranges::for_each(branches_met(choice, value), add);
  }
  if (in_place.condition != nullptr) {
    add(meets(*in_place.condition, value) ? in_place.then : in_place.otherwise);
  }
  for (const schema::InPlace::Dependent& dependent : in_place.dependents) {
    if (value.find(dependent.trigger)) add(dependent.node);
  }
}

SchemaNodes AppliedSchemas::branches_met(const schema::Union& choice, json::Value value) {
  if (const std::uint32_t constant = choice.constants.find(value); constant != schema::absent) {
    return choice.holders[constant];
  }
  SchemaNodes of_its_type;
  for (const schema::Node* branch : choice.branches) {
    if ((branch->types & schema::type_of(value)) != 0) of_its_type.push_back(branch);
  }
  if (of_its_type.size() < 2) return of_its_type;
  SchemaNodes met = of_its_type;
  std::erase_if(met, [&](const schema::Node* branch) { return !meets(*branch, value); });
  return met.empty() ? of_its_type : met;
}

bool AppliedSchemas::meets(const schema::Node& node, json::Value value) {
  violations_.clear();
  return evaluator_.explain(program_, node, value, violations_);
}

}  // namespace holdform::diagnosis
