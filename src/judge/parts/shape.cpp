#include "parts/shape.hpp"

#include <algorithm>
#include <utility>

#include "diagnose/child_schemas.hpp"

namespace holdform::parts {

Shape::Shape(std::vector<const schema::Node*> given) : nodes_(std::move(given)) {
  for (const schema::Node* node : nodes_) types_ |= node->types;
  if (nodes_.empty()) types_ = schema::types::all;

  const auto add = [this](const schema::Node* node) {
    if (node != nullptr && std::ranges::find(nodes_, node) == nodes_.end()) nodes_.push_back(node);
  };
  // Several that are given may come from different branches of the parent.
  for (const bool is_alone = nodes_.size() == 1; is_alone && certain_ < nodes_.size();) {
    const schema::InPlace* const in_place = nodes_[certain_++]->in_place.get();
    if (in_place == nullptr) continue;
    std::ranges::for_each(in_place->all, add);
    for (const schema::Union& choice : in_place->unions) add(choice.non_null);
  }
  for (std::size_t next = 0; next < nodes_.size();) {
    const schema::InPlace* const in_place = nodes_[next++]->in_place.get();
    if (in_place == nullptr) continue;
    std::ranges::for_each(in_place->all, add);
    for (const schema::Union& choice : in_place->unions) {
      std::ranges::for_each(choice.branches, add);
    }
    for (const auto* node : {in_place->then, in_place->otherwise, in_place->dynamic_default}) {
      add(node);
    }
    for (const schema::InPlace::Dependent& dependent : in_place->dependents) add(dependent.node);
  }
}

Shape Shape::member(std::string_view name) const {
  regex::Budget budget;
  diagnosis::SchemaNodes given = diagnosis::member_schemas(nodes_, name, budget);
  // A branch that forbids the member says nothing of it.
  std::erase_if(given, [](const schema::Node* node) { return node->is_false(); });
  return Shape(std::move(given));
}

Shape Shape::item(std::size_t index) const {
  return Shape(diagnosis::item_schemas(nodes_, index));
}

std::vector<std::string_view> Shape::required() const {
  std::vector<std::string_view> names;
  for (std::size_t index = 0; index < certain_; ++index) {
    if (!nodes_[index]->objects) continue;
    for (const schema::ObjectChecks::Property& property : nodes_[index]->objects->properties) {
      if (property.required) names.push_back(property.name.string());
    }
  }
  return names;
}

std::size_t Shape::fixed_items() const {
  return diagnosis::tuple_size(nodes_);
}

bool Shape::has_unique_items() const {
  const auto is_list = [](const schema::Node* node) { return node->arrays != nullptr; };
  const auto is_set = [](const schema::Node* node) { return node->arrays && node->arrays->unique; };
  const auto branches = nodes_.begin() + std::ptrdiff_t(certain_);
  return std::any_of(nodes_.begin(), branches, is_set) ||
         (std::any_of(branches, nodes_.end(), is_set) &&
          std::count_if(branches, nodes_.end(), is_set) ==
              std::count_if(branches, nodes_.end(), is_list));
}

bool Shape::is_choice() const {
  return std::ranges::any_of(nodes_, [](const auto* node) { return !node->enumerations.empty(); });
}

}  // namespace holdform::parts
