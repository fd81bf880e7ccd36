// How a field says that it has no value. In order of preference: by being left out, by null, or by
// an empty list, which needs neither an optional field nor a union.
#include <algorithm>

#include "compile/adapt.hpp"

namespace holdform::compile {
namespace {

ShapeId add_nullable(Plan& plan, ShapeId id, ShapeId null) {
  Shape choice = plan[id].kind == Kind::choice
                     ? plan[id]
                     : Shape{.kind = Kind::choice, .parts = {id}, .origin = plan[id].origin};
  choice.types = plan[id].types | schema::types::null;
  choice.parts.push_back(null);
  return plan.add(std::move(choice));
}

void require(Plan& plan, Shape& owner, Field& field, bool minds_presence, ShapeId null) {
  const std::string name = "\"" + field.written + "\"";
  const bool holds_null = (plan.written_types(field.shape) & schema::types::null) != 0;
  if (holds_null && !minds_presence) {
    owner.rewrites.push_back({"required", name + " is always written; its null is kept"});
    return;
  }
  if (holds_null) {
    field.shape = add_box(plan, field.shape, std::string(entry_value));
    owner.rewrites.push_back(
        {"wrapped", name + " is written inside an object, to tell null from absent"});
  }
  field.shape = add_nullable(plan, field.shape, null);
  field.null_is_absent = true;
  owner.rewrites.push_back(
      {"required", name + " is always written, and left out again if it has no value"});
}

std::vector<ShapeId> branches_but_null(const Plan& plan, ShapeId id) {
  std::vector<ShapeId> values = plan.branches(id);
  std::erase_if(
      values, [&](ShapeId branch) { return plan[branch].written_types() == schema::types::null; });
  return values;
}

ShapeId add_without_union(Plan& plan, ShapeId id) {
  constexpr std::string_view reason = "the dialect allows no more unions";
  const std::vector<ShapeId> values = branches_but_null(plan, id);
  if (values.size() == plan[id].parts.size()) return plan.add(as_text(plan[id], reason));
  Shape maybe{.kind = Kind::maybe, .types = plan[id].types, .origin = plan[id].origin};
  if (values.size() == 1) {
    maybe.inner = values[0];
    maybe.own = plan[id].own;
    maybe.notes = plan[id].notes;
  } else {
    maybe.inner = plan.add(as_text(plan[id], reason));
  }
  maybe.rewrites.push_back(
      {"listed", "written as a list of one value or none: " + std::string(reason)});
  return plan.add(std::move(maybe));
}

}  // namespace

void settle_optional_fields(Plan& plan, const dialect::Rules& rules, const Allowance& allowance) {
  const ShapeId null = plan.add({.kind = Kind::scalar, .types = schema::types::null});
  std::size_t total = 0;
  for (const ShapeId id : plan.nearest_first()) {
    Shape& shape = plan[id];
    const bool minds_presence = !shape.fields.empty() && shape.minds_presence();
    std::size_t here = 0;
    for (Field& field : shape.fields) {
      if (field.required && !field.omissible) continue;
      field.omissible = total < allowance.optional && here < rules.max_optional_per_object;
      if (field.omissible) {
        ++total;
        ++here;
      } else {
        require(plan, shape, field, minds_presence, null);
      }
    }
  }
}

// A union of two kinds of value would lose its structure, so those are served first.
void limit_unions(Plan& plan, const dialect::Rules& rules, const Allowance& allowance) {
  const std::vector<ShapeId> order = plan.nearest_first();
  std::vector<std::size_t> per_shape(plan.shapes.size());
  std::size_t total = 0;
  for (const bool only_nullable : {false, true}) {
    for (const ShapeId id : order) {
      for_each_part(plan[id], [&](ShapeId& part) {
        if (plan[part].kind != Kind::choice) return;
        if ((branches_but_null(plan, part).size() == 1) != only_nullable) return;
        if (total < allowance.unions && per_shape[id] < rules.max_unions_per_object) {
          ++total;
          ++per_shape[id];
        } else {
          part = add_without_union(plan, part);
        }
      });
    }
  }
}

}  // namespace holdform::compile
