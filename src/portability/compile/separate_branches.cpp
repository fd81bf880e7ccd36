// Two branches of a choice clash if one written value fits both and they would restore it
// differently, as a list of entries does for a map and an array. Such a branch gets a box with a
// name of its own, so that the way back needs no guess. In doubt, branches clash.
#include <algorithm>

#include "compile/adapt.hpp"

namespace holdform::compile {
namespace {

constexpr int deepest_comparison = 8;
constexpr std::int64_t most_comparisons = 5'000'000;

bool is_plain_by_itself(const Shape& shape) {
  return shape.kind != Kind::tuple && shape.kind < Kind::map && shape.groups.empty() &&
         std::ranges::all_of(shape.fields, [](const Field& field) {
           return field.role == Role::member && !field.null_is_absent &&
                  field.written == field.name;
         });
}

class Comparer {
 public:
  explicit Comparer(const Plan& plan) : plan_(plan) {}

  [[nodiscard]] bool is_spent() const { return steps_ < 0; }

  bool clash(ShapeId left, ShapeId right, int depth = 0) {
    --steps_;
    const Shape& a = plan_[left];
    const Shape& b = plan_[right];
    if (left == right || (a.plain && b.plain)) return false;
    if (depth > deepest_comparison || is_spent()) return true;
    if (a.kind == Kind::choice) {
      return std::ranges::any_of(a.parts, [&](ShapeId part) { return clash(part, right, depth); });
    }
    if (b.kind == Kind::choice) return clash(right, left, depth);
    if ((a.written_types() & b.written_types()) == 0) return false;
    if (a.written_types() == schema::types::object && b.written_types() == schema::types::object &&
        (lacks_key_of(a, b) || lacks_key_of(b, a) || differ_in_a_field(a, b))) {
      return false;
    }
    return a.kind != b.kind || alike_clash(a, b, depth + 1);
  }

 private:
  /// Whether `b` is always written with a key that `a` never is.
  bool lacks_key_of(const Shape& a, const Shape& b) {
    if (a.kind == Kind::any || a.open || (a.kind == Kind::object && a.inner != none)) return false;
    const auto lacks = [&](const std::string& name) {
      --steps_;
      return a.kind == Kind::box ? a.name != name : a.field_written(name) == nullptr;
    };
    if (b.kind == Kind::box) return lacks(b.name);
    return std::ranges::any_of(
        b.fields, [&](const Field& field) { return !field.omissible && lacks(field.written); });
  }

  bool differ_in_a_field(const Shape& a, const Shape& b) {
    return std::ranges::any_of(a.fields, [&](const Field& field) {
      const Field* const other = b.field_written(field.written);
      return other != nullptr && !(field.omissible && other->omissible) &&
             field.role != Role::rest && other->role != Role::rest &&
             are_disjoint(field.shape, other->shape);
    });
  }

  bool are_disjoint(ShapeId left, ShapeId right) {
    const Shape& a = plan_[left];
    const Shape& b = plan_[right];
    steps_ -= std::int64_t(1 + a.parts.size() + b.parts.size());
    if ((plan_.written_types(left) & plan_.written_types(right)) == 0) return true;
    if (a.kind != Kind::scalar || b.kind != Kind::scalar || !a.choices) return false;
    steps_ -= std::int64_t(a.choices->values().size());
    return std::ranges::none_of(a.choices->values(),
                                [&](json::Value tag) { return b.allows(tag); });
  }

  bool alike_clash(const Shape& a, const Shape& b, int depth) {
    if (a.kind == Kind::text) return false;
    if (a.kind == Kind::object || a.kind == Kind::tuple) return fields_clash(a, b, depth);
    return !a.parts.empty() || !b.parts.empty() || clash(a.inner, b.inner, depth);
  }

  bool fields_clash(const Shape& a, const Shape& b, int depth) {
    for (const Shape* const shape : {&a, &b}) {
      if (shape->open || shape->inner != none || !shape->groups.empty()) return true;
    }
    return std::ranges::any_of(a.fields, [&](const Field& field) {
      const Field* const other = b.field_written(field.written);
      if (other == nullptr) return false;
      const bool share_null =
          (plan_[field.shape].types & plan_[other->shape].types & schema::types::null) != 0;
      return field.role != other->role || field.name != other->name ||
             (share_null && field.null_is_absent != other->null_is_absent) ||
             clash(field.shape, other->shape, depth);
    });
  }

  const Plan& plan_;
  std::int64_t steps_ = most_comparisons;
};

void separate(Plan& plan, Shape& choice, Comparer& comparer) {
  std::vector<bool> boxed(choice.parts.size());
  const auto box = [&](std::size_t index) {
    const std::string name = "option_" + std::to_string(index + 1);
    choice.parts[index] = add_box(plan, choice.parts[index], name);
    choice.rewrites.push_back(
        {"wrapped", "a branch is written inside \"" + name + "\", to tell it from the others"});
    boxed[index] = true;
  };
  const auto clashes = [&](std::size_t index) {
    const ShapeId id = choice.parts[index];
    if (boxed[index] || plan[id].written_types() == schema::types::null) return false;
    return comparer.is_spent() || std::ranges::any_of(choice.parts, [&](ShapeId other) {
             return comparer.clash(id, other);
           });
  };
  // Branches that are rewritten anyway go first. A box may in turn clash with an open object.
  for (std::size_t index = choice.parts.size(); index-- > 0;) {
    if (!plan[choice.parts[index]].plain && clashes(index)) box(index);
  }
  for (std::size_t before = 0; before != choice.rewrites.size();) {
    before = choice.rewrites.size();
    for (std::size_t index = 0; index < choice.parts.size(); ++index) {
      if (clashes(index)) box(index);
    }
  }
}

}  // namespace

void index_shapes(Plan& plan) {
  std::vector<std::vector<ShapeId>> holders(plan.shapes.size());
  std::vector<ShapeId> rewritten;
  for (const ShapeId id : plan.nearest_first()) {
    Shape& shape = plan[id];
    for (std::uint32_t index = 0; index < shape.fields.size(); ++index) {
      shape.by_written.emplace(shape.fields[index].written, index);
    }
    for_each_part(shape, [&](ShapeId part) { holders[part].push_back(id); });
    shape.plain = is_plain_by_itself(shape);
    if (!shape.plain) rewritten.push_back(id);
  }
  for (std::size_t next = 0; next < rewritten.size(); ++next) {
    for (const ShapeId holder : holders[rewritten[next]]) {
      if (plan[holder].plain) rewritten.push_back(holder);
      plan[holder].plain = false;
    }
  }
}

// Inner choices go first, since a box there changes what the outer branches are written as.
void separate_branches(Plan& plan) {
  Comparer comparer(plan);
  const std::vector<ShapeId> order = Order(plan).shapes();
  for (auto id = order.rbegin(); id != order.rend(); ++id) {
    if (plan[*id].kind == Kind::choice && !plan[*id].plain) separate(plan, plan[*id], comparer);
  }
}

}  // namespace holdform::compile
