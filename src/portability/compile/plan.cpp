#include "compile/plan.hpp"

#include <algorithm>

namespace holdform::compile {

void Notes::fill(const Notes& other) {
  if (!title.is_string()) title = other.title;
  if (!description.is_string()) description = other.description;
  if (!preset) preset = other.preset;
}

Notes notes_in(json::Value source) {
  return {source.find("title").value_or(json::Value()),
          source.find("description").value_or(json::Value()), source.find("default")};
}

const Field* Shape::field_written(std::string_view written) const {
  const auto found = by_written.find(written);
  return found == by_written.end() ? nullptr : &fields[found->second];
}

schema::Types Shape::written_types() const {
  switch (kind) {
    case Kind::tuple:
    case Kind::box: return schema::types::object;
    case Kind::map:
    case Kind::maybe: return schema::types::array;
    case Kind::text: return schema::types::string;
    default: return types;
  }
}

bool Shape::allows(json::Value value) const {
  return (schema::type_of(value) & types) != 0 &&
         (!choices || choices->find(value) != schema::absent);
}

bool Shape::minds_presence() const {
  const auto minds = [](const schema::Node* node) {
    const schema::InPlace* const in_place = node->in_place.get();
    return (node->objects &&
            (!node->objects->dependencies.empty() || node->objects->count.max != SIZE_MAX)) ||
           (in_place != nullptr &&
            (in_place->negated.node != nullptr || in_place->condition != nullptr ||
             !in_place->dependents.empty()));
  };
  return kind == Kind::tuple || !loose.empty() || std::any_of(nodes.begin(), nodes.end(), minds);
}

ShapeId Plan::add(Shape shape) {
  shapes.push_back(std::move(shape));
  return ShapeId(shapes.size() - 1);
}

std::vector<ShapeId> Plan::branches(ShapeId id) const {
  return shapes[id].kind == Kind::choice ? shapes[id].parts : std::vector{id};
}

schema::Types Plan::written_types(ShapeId id) const {
  schema::Types types = 0;
  for (const ShapeId branch : branches(id)) types |= shapes[branch].written_types();
  return types;
}

std::vector<ShapeId> Plan::nearest_first() const {
  std::vector<ShapeId> order{root};
  std::vector<bool> seen(shapes.size());
  seen[root] = true;
  for (std::size_t next = 0; next < order.size(); ++next) {
    for_each_part(shapes[order[next]], [&](ShapeId part) {
      if (!seen[part]) order.push_back(part);
      seen[part] = true;
    });
  }
  return order;
}

Order::Order(const Plan& plan) : places_(plan.shapes.size(), none) {
  struct Step {
    ShapeId id;
    bool leaving;
  };
  std::vector<bool> entered(plan.shapes.size());
  std::vector<Step> stack{{plan.root, false}};
  while (!stack.empty()) {
    const Step step = stack.back();
    stack.pop_back();
    if (step.leaving) shapes_.push_back(step.id);
    if (entered[step.id]) continue;
    entered[step.id] = true;
    stack.push_back({step.id, true});
    const auto first = std::ptrdiff_t(stack.size());
    for_each_part(plan[step.id], [&](ShapeId part) { stack.push_back({part, false}); });
    std::reverse(stack.begin() + first, stack.end());
  }
  std::reverse(shapes_.begin(), shapes_.end());
  for (std::uint32_t place = 0; place < shapes_.size(); ++place) places_[shapes_[place]] = place;
}

std::string unused_name(const std::string& wanted,
                        const std::function<bool(const std::string&)>& is_taken) {
  std::string name = wanted;
  for (std::size_t number = 2; is_taken(name); ++number) {
    name = wanted + "_" + std::to_string(number);
  }
  return name;
}

}  // namespace holdform::compile
