#include "dialect/graph.hpp"

#include <cstdint>

#include "dialect/and_or_graph.hpp"

namespace holdform::dialect {

namespace {

std::vector<std::size_t> successors(const std::vector<Site>& sites, std::size_t index) {
  std::vector<std::size_t> next;
  for (const std::size_t child : sites[index].children) {
    if (!sites[child].is_definition()) next.push_back(child);
  }
  if (sites[index].target != no_site) next.push_back(sites[index].target);
  return next;
}

struct Traversal {
  /// Each site comes after those that it leads to, except where it closes a cycle.
  std::vector<std::size_t> order;
  std::vector<std::size_t> closers;
};

/// Depth first, with a stack of its own: a chain of references may be as long as the schema.
Traversal traverse(const std::vector<Site>& sites, std::vector<bool> seen) {
  struct Frame {
    std::size_t site;
    std::vector<std::size_t> left;
  };
  Traversal traversal;
  std::vector<bool> open(sites.size());
  std::vector<Frame> stack;
  const auto enter = [&](std::size_t site) {
    if (seen[site]) return;
    seen[site] = true;
    open[site] = true;
    stack.push_back({site, successors(sites, site)});
  };
  for (std::size_t start = 0; start < sites.size(); ++start) {
    enter(start);
    while (!stack.empty()) {
      Frame& top = stack.back();
      if (top.left.empty()) {
        open[top.site] = false;
        traversal.order.push_back(top.site);
        stack.pop_back();
        continue;
      }
      const std::size_t next = top.left.back();
      top.left.pop_back();
      if (open[next]) traversal.closers.push_back(top.site);
      enter(next);
    }
  }
  return traversal;
}

bool holds_members(std::string_view keyword) {
  return keyword == "properties" || keyword == "additionalProperties" ||
         keyword == "patternProperties";
}

void connect_ending(const std::vector<Site>& sites, std::size_t index, AndOrGraph& graph) {
  const Site& site = sites[index];
  // An array made nullable by a type array is not seen to be able to end.
  const bool needs_items = site.count("minItems").value_or(0) > 0 || site.types.size() > 1;
  std::size_t choice = no_site;
  for (const std::size_t child : site.children) {
    const std::string_view under = sites[child].under;
    if (under == "anyOf" || under == "oneOf") {
      if (choice == no_site) choice = graph.add_any();
      graph.connect(child, choice);
    } else if (sites[child].required || under == "allOf" ||
               (needs_items && (under == "items" || under == "prefixItems"))) {
      graph.connect(child, index);
    }
  }
  if (choice != no_site) graph.connect(choice, index);
  if (site.target != no_site) graph.connect(site.target, index);
}

}  // namespace

std::vector<std::size_t> deepest_objects(const std::vector<Site>& sites) {
  struct Reach {
    std::size_t levels = 0;
    std::size_t next = no_site;
    /// Whether the site is an object, and `next` does not describe that same object.
    bool opens_level = false;
  };
  std::vector<Reach> reach(sites.size());
  for (const std::size_t index : traverse(sites, std::vector<bool>(sites.size())).order) {
    const Site& site = sites[index];
    const bool is_object = site.is_object();
    Reach best{is_object ? 1U : 0U, no_site, is_object};
    for (const std::size_t next : successors(sites, index)) {
      const bool descends = is_object && next != site.target && holds_members(sites[next].under);
      const std::size_t levels = reach[next].levels + (descends ? 1 : 0);
      if (levels > best.levels) best = {levels, next, descends};
    }
    reach[index] = best;
  }
  std::vector<std::size_t> objects;
  for (std::size_t index = 0; index != no_site; index = reach[index].next) {
    if (reach[index].opens_level) objects.push_back(index);
  }
  return objects;
}

std::vector<std::size_t> cycles(const std::vector<Site>& sites) {
  return traverse(sites, std::vector<bool>(sites.size())).closers;
}

std::vector<std::size_t> endless_cycles(const std::vector<Site>& sites) {
  AndOrGraph can_end;
  for (std::size_t index = 0; index < sites.size(); ++index) can_end.add_all();
  for (std::size_t index = 0; index < sites.size(); ++index) connect_ending(sites, index, can_end);
  return traverse(sites, std::move(can_end).solve()).closers;
}

}  // namespace holdform::dialect
