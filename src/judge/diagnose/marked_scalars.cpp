#include "diagnose/marked_scalars.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "diagnose/child_schemas.hpp"
#include "schema/evaluator.hpp"

namespace holdform::diagnosis {
namespace {

class MarkWalker {
 public:
  using Nodes = SchemaNodes;

  MarkWalker(const schema::Program& program, json::Value root) : program_(program) {
    evaluator_.start(root.span().end - root.span().begin);
  }

  /// `nodes` are the subschemas that its parent gives `here`, which has its parent's marks.
  void walk(Nodes nodes, MarkedScalar here) {
    add_in_place(nodes, here);
    if (!here.value.is_container()) return scalars.push_back(here);
    std::size_t index = 0;
    for (const json::Value item : here.value.items()) {
      MarkedScalar inner = here;
      inner.value = item;
      if (index < tuple_size(nodes))
        inner.tuple_place = here.tuple_place * 251 + std::uint32_t(index) + 1;
      walk(item_schemas(nodes, index++), inner);
    }
    for (const json::Member member : here.value.members()) {
      MarkedScalar inner = here;
      inner.value = member.value;
      walk(member_schemas(nodes, member.name(), regex_budget_), inner);
    }
  }

  std::vector<MarkedScalar> scalars;

 private:
  /// Goes outwards in rounds, so that the first mark is the nearest.
  void add_in_place(Nodes& nodes, MarkedScalar& here) {
    std::optional<bool> own;
    for (std::size_t next = 0; next < nodes.size();) {
      const bool is_settled = own.has_value();
      for (const std::size_t end = nodes.size(); next < end; ++next) {
        const schema::Node& node = *nodes[next];
        // Of two equally near marks, the one that asks for a check is the safe one.
        if (node.grounded && !is_settled) own = own.value_or(false) || *node.grounded;
        // A class may take "yes" for a boolean.
        const bool is_flag =
            (node.types | schema::types::null) == (schema::types::boolean | schema::types::null);
        here.is_choice = here.is_choice || !node.enumerations.empty() || is_flag;
        if (node.in_place) add_applied(*node.in_place, here.value, nodes);
      }
    }
    if (own) here.grounded = own;
  }

  void add_applied(const schema::InPlace& in_place, json::Value value, Nodes& nodes) {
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

  /// A value that meets no branch keeps all those of its type.
  Nodes branches_met(const schema::Union& choice, json::Value value) {
    if (const std::uint32_t constant = choice.constants.find(value); constant != schema::absent) {
      return choice.holders[constant];
    }
    Nodes of_its_type;
    for (const schema::Node* branch : choice.branches) {
      if ((branch->types & schema::type_of(value)) != 0) of_its_type.push_back(branch);
    }
    if (of_its_type.size() < 2) return of_its_type;
    Nodes met = of_its_type;
    std::erase_if(met, [&](const schema::Node* branch) { return !meets(*branch, value); });
    return met.empty() ? of_its_type : met;
  }

  bool meets(const schema::Node& node, json::Value value) {
    violations_.clear();
    return evaluator_.explain(program_, node, value, violations_);
  }

  const schema::Program& program_;
  schema::Evaluator evaluator_;
  std::vector<schema::Violation> violations_;
  regex::Budget regex_budget_;
};

}  // namespace

std::vector<MarkedScalar> marked_scalars(const schema::Program& program, json::Value root) {
  MarkWalker walker(program, root);
  walker.walk({&program.root()}, {root});
  return std::move(walker.scalars);
}

}  // namespace holdform::diagnosis
