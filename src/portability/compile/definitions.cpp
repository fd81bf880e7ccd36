#include "compile/definitions.hpp"

#include "text/ascii.hpp"

namespace holdform::compile {
namespace {

/// A definition for less than this saves nothing.
constexpr std::size_t most_choices_repeated = 8;

}  // namespace

Definitions::Definitions(const Plan& plan, bool references)
    : plan_(plan), uses_(plan.shapes.size()) {
  if (!references) return;
  ++uses_[plan_.root];
  for (const ShapeId id : plan_.nearest_first()) {
    if (plan_[id].kind == Kind::choice && id != plan_.root) continue;
    for_each_part(plan_[id], [&](ShapeId part) {
      for (const ShapeId branch : plan_.branches(part)) ++uses_[branch];
    });
  }
}

bool Definitions::includes(ShapeId id) const {
  const Shape& shape = plan_[id];
  if (uses_[id] < 2 || shape.kind == Kind::choice) return false;
  return !shape.fields.empty() || !shape.parts.empty() || shape.inner != none ||
         (shape.choices && shape.choices->values().size() > most_choices_repeated);
}

const std::string& Definitions::name_of(ShapeId id) {
  const auto [entry, is_new] = names_.emplace(id, plan_[id].notes.title.string().substr(0, 40));
  std::string& name = entry->second;
  if (!is_new) return name;
  std::erase_if(name, [](char c) { return !text::is_alnum(c); });
  named_.push_back(id);
  if (name.empty() || !titles_.insert(name).second) {
    name = (name.empty() ? "shape" : name) + "_" + std::to_string(named_.size());
  }
  return name;
}

}  // namespace holdform::compile
