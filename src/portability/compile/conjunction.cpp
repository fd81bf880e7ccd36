#include "compile/conjunction.hpp"

#include <algorithm>
#include <unordered_set>
#include "schema/member_schemas.hpp"

namespace holdform::compile {
namespace {

Nodes sure_parts(const schema::InPlace& in_place) {
  Nodes parts = in_place.all;
  if (in_place.dynamic_default != nullptr) parts.push_back(in_place.dynamic_default);
  return parts;
}

void append_conditional_parts(const schema::InPlace& in_place, Nodes& out) {
  if (in_place.then != nullptr) out.push_back(in_place.then);
  if (in_place.otherwise != nullptr) out.push_back(in_place.otherwise);
  for (const auto& dependent : in_place.dependents) out.push_back(dependent.node);
}

/// Appends to `list` each of `more` that it lacks, and then the parts of that one, depth first.
template <typename PartsOf>
std::size_t gather(Nodes& list, const Nodes& more, PartsOf parts_of) {
  if (more.empty()) return 0;
  std::unordered_set<const schema::Node*> seen(list.begin(), list.end());
  std::size_t work = list.size();
  Nodes stack(more.rbegin(), more.rend());
  for (; !stack.empty(); ++work) {
    const schema::Node* const node = stack.back();
    stack.pop_back();
    if (!seen.insert(node).second) continue;
    list.push_back(node);
    if (!node->in_place) continue;
    const Nodes parts = parts_of(*node->in_place);
    stack.insert(stack.end(), parts.rbegin(), parts.rend());
  }
  return work;
}

schema::Types types_checked_by(const schema::Node& node) {
  schema::Types types = 0;
  if (node.strings) types |= schema::types::string;
  if (node.numbers) types |= schema::types::number;
  if (node.arrays) types |= schema::types::array;
  if (node.objects) types |= schema::types::object;
  return types;
}

bool narrows_types(const schema::Node* node) {
  return node->declared != schema::types::all || !node->enumerations.empty();
}

}  // namespace

std::size_t Conjunction::add(const Nodes& more) {
  Nodes conditional;
  const std::size_t work = gather(nodes, more, [&](const schema::InPlace& in_place) {
    for (const schema::Union& alternatives : in_place.unions) unions.push_back(&alternatives);
    append_conditional_parts(in_place, conditional);
    return sure_parts(in_place);
  });
  return work + add_possible(conditional);
}

std::size_t Conjunction::add_possible(const Nodes& more) {
  return gather(possible, more, [](const schema::InPlace& in_place) {
    Nodes parts = sure_parts(in_place);
    for (const schema::Union& alternatives : in_place.unions) {
      parts.insert(parts.end(), alternatives.branches.begin(), alternatives.branches.end());
    }
    append_conditional_parts(in_place, parts);
    return parts;
  });
}

// A node that only held the union is left out, so that a branch which is a reference has the same
// shape here as everywhere else.
Conjunction Conjunction::without_first_union() const {
  Conjunction rest{.unions = {unions.begin() + 1, unions.end()}, .possible = possible};
  for (const schema::Node* const node : nodes) {
    if (narrows_types(node) || types_checked_by(*node) != 0 || node->unevaluated) {
      rest.nodes.push_back(node);
    }
  }
  rest.inherited = rest.nodes.size();
  return rest;
}

schema::Types Conjunction::types() const {
  schema::Types types = schema::types::all;
  for (const schema::Node* const node : nodes) types &= node->types;
  return types;
}

bool Conjunction::is_typed() const {
  return std::any_of(nodes.begin(), nodes.end(), narrows_types);
}

schema::Types Conjunction::implied_types() const {
  schema::Types types = 0;
  for (const schema::Node* const node : nodes) types |= types_checked_by(*node);
  return types;
}

bool Conjunction::declares_properties() const {
  return std::any_of(nodes.begin(), nodes.end(), [](const schema::Node* node) {
    return node->objects &&
           std::ranges::any_of(node->objects->properties,
                               [](const auto& property) { return property.node != nullptr; });
  });
}

std::shared_ptr<const schema::ValueTable> Conjunction::choices(schema::Types among) const {
  std::shared_ptr<schema::ValueTable> common;
  for (const schema::Node* const node : nodes) {
    for (const schema::Enumeration& enumeration : node->enumerations) {
      auto narrowed = std::make_shared<schema::ValueTable>();
      for (const json::Value value : enumeration.choices.values()) {
        if ((schema::type_of(value) & among) == 0) continue;
        if (!common || common->find(value) != schema::absent) narrowed->add(value);
      }
      common = std::move(narrowed);
    }
  }
  return common;
}

void append_member_schemas(const schema::Node& node, std::string_view name, regex::Budget& budget,
                           Nodes& out) {
  if (!node.objects) return;
  schema::for_each_member_schema(
      *node.objects, node.objects->names.find(name),
      [&](const regex::Pattern& pattern) { return pattern.search(name, budget); },
      [&](const schema::Node& member, const char* /*keyword*/) { out.push_back(&member); });
}

}  // namespace holdform::compile
