#include "advice/outline.hpp"

#include <algorithm>

#include "json/pointer.hpp"

namespace holdform::advice {
namespace {

using schema::Node;

struct Edge {
  const Node* node;
  std::string step;
  bool two_edged = false;
};

/// Whether no value could pass two branches, whatever their lengths allow.
bool has_distinct_branches(const schema::Union& alternatives) {
  const auto& tag = alternatives.discriminator;
  if (tag && tag->binding && tag->untagged.empty() &&
      std::all_of(tag->tagged.begin(), tag->tagged.end(),
                  [](const auto& branches) { return branches.size() <= 1; })) {
    return true;
  }
  schema::Types seen = 0;
  for (const Node* const branch : alternatives.branches) {
    if ((seen & branch->types) != 0) return false;
    seen |= branch->types;
  }
  return true;
}

void add_in_place(const schema::InPlace& in_place, std::vector<Edge>& edges) {
  for (const Node* const node : in_place.all) edges.push_back({node});
  for (const schema::Union& alternatives : in_place.unions) {
    const bool two_edged = alternatives.exclusive && !has_distinct_branches(alternatives);
    for (const Node* const node : alternatives.branches) edges.push_back({node, "", two_edged});
  }
  for (const auto& dependent : in_place.dependents) edges.push_back({dependent.node});
  edges.push_back({in_place.then});
  edges.push_back({in_place.otherwise});
  edges.push_back({in_place.dynamic_default});
  edges.push_back({in_place.condition, "", true});
  edges.push_back({in_place.negated.node, "", true});
}

std::vector<Edge> edges_of(const Node& node) {
  std::vector<Edge> edges;
  if (node.in_place) add_in_place(*node.in_place, edges);
  if (node.arrays) {
    for (const Node* const item : node.arrays->prefix) edges.push_back({item, "/*"});
    edges.push_back({node.arrays->rest.node, "/*"});
    edges.push_back({node.arrays->contains.node, "/*", true});
  }
  if (node.objects) {
    for (const auto& property : node.objects->properties) {
      edges.push_back({property.node});
      json::append_token(edges.back().step, property.name.string());
    }
    for (const auto& patterned : node.objects->patterned) edges.push_back({patterned.node, "/*"});
    edges.push_back({node.objects->additional.node, "/*"});
  }
  std::erase_if(edges, [](const Edge& edge) { return edge.node == nullptr; });
  return edges;
}

}  // namespace

std::vector<Reached> outline(const schema::Program& program) {
  std::vector<Reached> reached{{&program.root()}};
  std::vector<std::size_t> places(program.nodes().size(), SIZE_MAX);
  places[program.root().index] = 0;
  std::vector<const Node*> two_edged;
  for (std::size_t parent = 0; parent < reached.size(); ++parent) {
    for (const Edge& edge : edges_of(*reached[parent].node)) {
      std::size_t& place = places[edge.node->index];
      if (place == SIZE_MAX) {
        place = reached.size();
        reached.push_back({edge.node, reached[parent].field + edge.step});
      }
      reached[place].parents.push_back(parent);
      if (edge.two_edged) two_edged.push_back(edge.node);
    }
  }
  while (!two_edged.empty()) {
    Reached& next = reached[places[two_edged.back()->index]];
    two_edged.pop_back();
    if (next.two_edged) continue;
    next.two_edged = true;
    for (const Edge& edge : edges_of(*next.node)) two_edged.push_back(edge.node);
  }
  return reached;
}

}  // namespace holdform::advice
