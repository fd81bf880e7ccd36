// How a field says that it has no value. In order of preference: by being left out, by null, or by
// an empty list, which needs neither an optional field nor a union.
//
// With a source every field can say so, required or not. Its null is restored as it stands, since
// only the original schema knows whether the field is needed: see diagnose/unstated.hpp.
#include <algorithm>
#include <map>
#include <set>
#include <vector>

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

ShapeId add_null(Plan& plan) {
  return plan.add({.kind = Kind::scalar, .types = schema::types::null});
}

bool lacks_null(const Plan& plan, const Shape& owner, const Field& field) {
  return owner.kind == Kind::object && field.role == Role::member &&
         (plan[field.shape].types & schema::types::null) == 0;
}

void settle_optional_fields(Plan& plan, const dialect::Rules& rules, const Allowance& allowance,
                            bool with_source) {
  const ShapeId null = add_null(plan);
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
      } else if (with_source && lacks_null(plan, shape, field)) {
        field.shape = add_nullable(plan, field.shape, null);
      } else {
        require(plan, shape, field, minds_presence, null);
      }
    }
  }
}

/// The constant that tells the branches of a union apart stays as it is. It states no fact of its
/// own, and the union as a whole can be null.
void let_required_fields_be_null(Plan& plan) {
  const ShapeId null = add_null(plan);
  const std::vector<ShapeId> order = plan.nearest_first();
  std::set<ShapeId> rivals;
  for (const ShapeId id : order) {
    std::vector<ShapeId> objects = plan.branches(id);
    std::erase_if(objects, [&](ShapeId branch) { return plan[branch].kind != Kind::object; });
    if (objects.size() > 1) rivals.insert(objects.begin(), objects.end());
  }
  for (const ShapeId id : order) {
    for (Field& field : plan[id].fields) {
      const auto& choices = plan[field.shape].choices;
      const bool is_tag = rivals.contains(id) && choices && choices->values().size() == 1;
      if (!field.omissible && !is_tag && lacks_null(plan, plan[id], field))
        field.shape = add_nullable(plan, field.shape, null);
    }
  }
}

/// The unions that a dialect has room for.
class UnionRoom {
 public:
  UnionRoom(const dialect::Rules& rules, const Allowance& allowance)
      : left_(allowance.unions), most_per_shape_(rules.max_unions_per_object) {}

  /// Uses up one for a part of `owner`, if there is one left.
  bool take(ShapeId owner) {
    if (left_ == 0 || per_shape_[owner] == most_per_shape_) return false;
    --left_;
    ++per_shape_[owner];
    return true;
  }

 private:
  std::size_t left_;
  std::size_t most_per_shape_;
  std::map<ShapeId, std::size_t> per_shape_;
};

// A union of two kinds of value would lose its structure, so those are served first.
void limit_unions(Plan& plan, UnionRoom& room) {
  const std::vector<ShapeId> order = plan.nearest_first();
  for (const bool only_nullable : {false, true}) {
    for (const ShapeId id : order) {
      for_each_part(plan[id], [&](ShapeId& part) {
        if (plan[part].kind != Kind::choice) return;
        if ((branches_but_null(plan, part).size() == 1) != only_nullable) return;
        if (!room.take(id)) part = add_without_union(plan, part);
      });
    }
  }
}

/// These can be left out, so they get only the unions that remain.
void let_omissible_fields_be_null(Plan& plan, UnionRoom& room) {
  const ShapeId null = add_null(plan);
  for (const ShapeId id : plan.nearest_first()) {
    for (Field& field : plan[id].fields) {
      if (field.omissible && lacks_null(plan, plan[id], field) &&
          (plan[field.shape].kind == Kind::choice || room.take(id))) {
        field.shape = add_nullable(plan, field.shape, null);
      }
    }
  }
}

}  // namespace

void let_root_be_null(Plan& plan) {
  const Shape& root = plan[plan.root];
  if (root.kind != Kind::object && (root.types & schema::types::null) == 0)
    plan.root = add_nullable(plan, plan.root, add_null(plan));
}

void settle_presence(Plan& plan, const dialect::Rules& rules, const Allowance& allowance,
                     bool with_source) {
  settle_optional_fields(plan, rules, allowance, with_source);
  if (with_source) let_required_fields_be_null(plan);
  UnionRoom room(rules, allowance);
  limit_unions(plan, room);
  if (with_source) let_omissible_fields_be_null(plan, room);
}

}  // namespace holdform::compile
