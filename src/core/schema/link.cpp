#include "schema/link.hpp"

#include <vector>

#include "schema/unions.hpp"

namespace holdform::schema {

namespace {

/// Every node, after those that apply in its place.
std::vector<Node*> innermost_first(std::deque<Node>& nodes, const Sources& sources) {
  enum class State : std::uint8_t { unseen, open, done };
  std::vector<State> states(nodes.size(), State::unseen);
  std::vector<Node*> order;
  order.reserve(nodes.size());
  std::vector<Node*> stack;
  for (Node& start : nodes) {
    stack.push_back(&start);
    while (!stack.empty()) {
      Node& node = *stack.back();
      State& state = states[node.index];
      if (state == State::unseen && node.in_place) {
        state = State::open;
        for_each_edge(*node.in_place, [&](const Node* next) {
          if (states[next->index] == State::open) {
            sources.refuse(node.source.find("$ref").value_or(node.source),
                           "references go round in a circle here, without ever moving into a "
                           "property or an item");
          }
          stack.push_back(&nodes[next->index]);
        });
        continue;
      }
      if (state != State::done) order.push_back(&node);
      state = State::done;
      stack.pop_back();
    }
  }
  return order;
}

Types types_of(const Node* node) {
  return node != nullptr ? node->types : types::all;
}

Types possible_types(const InPlace& in_place) {
  Types possible = types::all;
  for (const Node* const part : in_place.all) possible &= part->types;
  for (const Union& alternatives : in_place.unions) {
    Types any = 0;
    for (const Node* const branch : alternatives.branches) any |= branch->types;
    possible &= any;
  }
  if (in_place.condition != nullptr) {
    possible &= (in_place.condition->types & types_of(in_place.then)) |
                (~in_place.condition->unchecked & types_of(in_place.otherwise));
  }
  if (in_place.negated.node != nullptr) possible &= ~in_place.negated.node->unchecked;
  return possible;
}

Types possible_types(const Node& node) {
  Types possible = node.declared;
  for (const Enumeration& enumeration : node.enumerations) {
    Types listed = 0;
    for (const json::Value choice : enumeration.choices.values()) listed |= type_of(choice);
    possible &= listed;
  }
  return node.in_place ? possible & possible_types(*node.in_place) : possible;
}

/// The types that the node's own keywords look at, `type` aside.
Types checked_types(const Node& node) {
  Types checked = node.enumerations.empty() ? 0 : types::all;
  if (node.strings) checked |= types::string;
  if (node.numbers) checked |= types::number;
  if (node.arrays || node.unevaluated) checked |= types::array;
  if (node.objects || node.unevaluated) checked |= types::object;
  return checked;
}

bool is_bare_reference(const Node& node) {
  if (!node.in_place || node.in_place->all.size() != 1 || !node.in_place->rules.empty())
    return false;
  std::size_t edges = 0;
  for_each_edge(*node.in_place, [&](const Node*) { ++edges; });
  return edges == 1 && node.in_place->dynamic_default == nullptr && node.scope == nullptr &&
         !node.grounded.has_value() && node.declared == types::all && checked_types(node) == 0;
}

template <typename Visit>
void for_each_child_edge(Node& node, Visit visit) {
  if (node.arrays) {
    for (const Node*& item : node.arrays->prefix) visit(item);
    visit(node.arrays->rest.node);
    visit(node.arrays->contains.node);
  }
  if (node.objects) {
    for (ObjectChecks::Property& property : node.objects->properties) visit(property.node);
    for (ObjectChecks::Patterned& patterned : node.objects->patterned) visit(patterned.node);
    visit(node.objects->additional.node);
    visit(node.objects->property_names.node);
  }
  if (node.unevaluated) {
    visit(node.unevaluated->items.node);
    visit(node.unevaluated->properties.node);
  }
}

}  // namespace

const Node& link(std::deque<Node>& nodes, const Sources& sources) {
  std::vector<const Node*> meanings(nodes.size());
  const auto shorten = [&](const Node*& edge) {
    if (edge != nullptr) edge = meanings[edge->index];
  };
  for (Node* const node : innermost_first(nodes, sources)) {
    if (node->in_place) for_each_edge(*node->in_place, shorten);
    node->types = possible_types(*node);
    node->unchecked = node->in_place ? 0 : node->declared & ~checked_types(*node);
    const Node* const meaning = is_bare_reference(*node) ? node->in_place->all.front() : node;
    nodes[meaning->index].shared |= node->shared;
    meanings[node->index] = meaning;
  }
  for (Node& node : nodes) for_each_child_edge(node, shorten);
  for (const Node& node : nodes) {
    if (!node.in_place) continue;
    for (Union& alternatives : node.in_place->unions) plan(alternatives, node);
  }
  return *meanings.front();
}

}  // namespace holdform::schema
