#include <algorithm>
#include <unordered_set>

#include "compile/planner.hpp"

namespace holdform::compile {
namespace {

/// Splicing choices into each other may square their size.
constexpr std::size_t most_spliced_branches = 1'000'000;

/// Whether that has left no value for the shape.
bool drop_impossible_parts(const Plan& plan, Shape& shape) {
  const auto is_never = [&](ShapeId id) { return plan[id].kind == Kind::never; };
  const auto is_impossible = [&](const Field& field) { return is_never(field.shape); };
  if (std::ranges::any_of(shape.fields, [&](const Field& field) {
        return field.required && is_impossible(field);
      })) {
    return true;
  }
  if (shape.kind == Kind::tuple && std::ranges::any_of(shape.fields, is_impossible)) {
    shape.fields.erase(std::ranges::find_if(shape.fields, is_impossible), shape.fields.end());
    shape.inner = none;
    shape.open = false;
  }
  std::erase_if(shape.fields, is_impossible);
  std::erase_if(shape.parts, is_never);
  if (shape.inner != none && is_never(shape.inner)) shape.inner = none;
  return shape.kind == Kind::choice && shape.parts.empty();
}

void remove_impossible(Plan& plan) {
  std::vector<ShapeId> waiting = Order(plan).shapes();
  std::vector<std::vector<ShapeId>> holders(plan.shapes.size());
  for (const ShapeId id : waiting) {
    for_each_part(plan[id], [&](ShapeId part) { holders[part].push_back(id); });
  }
  std::vector<bool> is_waiting(plan.shapes.size(), true);
  while (!waiting.empty()) {
    const ShapeId id = waiting.back();
    waiting.pop_back();
    is_waiting[id] = false;
    if (!drop_impossible_parts(plan, plan[id])) continue;
    plan[id] = {.kind = Kind::never, .origin = id};
    for (const ShapeId holder : holders[id]) {
      if (!is_waiting[holder]) waiting.push_back(holder);
      is_waiting[holder] = true;
    }
  }
}

bool is_bare_scalar(const Shape& shape) {
  return shape.kind == Kind::scalar && !shape.choices && shape.loose.empty() &&
         std::ranges::none_of(shape.nodes, [](const schema::Node* node) {
           return node->strings || node->numbers || node->in_place;
         });
}

/// Choices inside this one have been spliced already, unless they enclose it.
void splice(Plan& plan, ShapeId id, const std::vector<bool>& done) {
  Shape& shape = plan[id];
  const auto values = std::ranges::count_if(
      shape.parts, [&](ShapeId part) { return plan[part].types != schema::types::null; });
  std::vector<ShapeId> branches;
  std::unordered_set<ShapeId> seen;
  schema::Types covered = 0;
  shape.types = 0;
  for (const ShapeId part : shape.parts) {
    if (plan[part].kind == Kind::choice && !done[part]) continue;
    if (plan[part].kind == Kind::choice && values == 1) {
      shape.notes.fill(plan[part].notes);
      shape.own.insert(shape.own.end(), plan[part].own.begin(), plan[part].own.end());
    }
    for (const ShapeId branch : plan.branches(part)) {
      const Shape& candidate = plan[branch];
      if ((candidate.types & ~covered) == 0 || !seen.insert(branch).second) continue;
      if (is_bare_scalar(candidate) || candidate.types == schema::types::null) {
        covered |= candidate.types;
      }
      shape.types |= candidate.types;
      branches.push_back(branch);
    }
  }
  shape.parts = std::move(branches);
}

void become_only_branch(Plan& plan, ShapeId id) {
  Shape& choice = plan[id];
  Shape only = plan[choice.parts.front()];
  choice.notes.fill(only.notes);
  only.notes = choice.notes;
  only.own.insert(only.own.begin(), choice.own.begin(), choice.own.end());
  only.origin = id;
  choice = std::move(only);
}

/// The choices that the root reaches, each after those that are its branches.
std::vector<ShapeId> inner_choices_first(const Plan& plan) {
  std::vector<ShapeId> order;
  std::vector<bool> entered(plan.shapes.size());
  std::vector<std::pair<ShapeId, bool>> stack;
  for (const ShapeId id : plan.nearest_first()) stack.emplace_back(id, false);
  while (!stack.empty()) {
    const auto [id, leaving] = stack.back();
    stack.pop_back();
    if (leaving) order.push_back(id);
    if (entered[id] || plan[id].kind != Kind::choice) continue;
    entered[id] = true;
    stack.emplace_back(id, true);
    for (const ShapeId part : plan[id].parts) stack.emplace_back(part, false);
  }
  return order;
}

}  // namespace

void simplify(Plan& plan) {
  remove_impossible(plan);
  std::vector<bool> done(plan.shapes.size());
  std::size_t spliced = 0;
  for (const ShapeId id : inner_choices_first(plan)) {
    Shape& shape = plan[id];
    for (const ShapeId part : shape.parts)
      spliced += plan[part].parts.size() + plan[part].own.size();
    if (spliced <= most_spliced_branches) splice(plan, id, done);
    if (spliced > most_spliced_branches || shape.parts.empty()) {
      shape = {.notes = shape.notes, .origin = id};
    } else if (shape.parts.size() == 1) {
      spliced += plan[shape.parts.front()].fields.size();
      become_only_branch(plan, id);
    }
    done[id] = true;
  }
}

}  // namespace holdform::compile
