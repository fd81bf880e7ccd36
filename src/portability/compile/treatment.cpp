// Which parts of an answer that is still being written can be judged as they stand.
#include <algorithm>

#include "compile/values.hpp"

namespace holdform::compile {
namespace {

/// For a choice among scalars and one other shape, as a nullable object is: that shape.
const Shape& without_scalars(const Plan& plan, const Shape& shape) {
  if (shape.plain || shape.kind != Kind::choice) return shape;
  const auto is_other = [&](ShapeId id) {
    return !plan[id].plain || plan[id].kind != Kind::scalar;
  };
  if (std::ranges::count_if(shape.parts, is_other) != 1) return shape;
  return plan[*std::ranges::find_if(shape.parts, is_other)];
}

bool keeps_its_form(const Plan& plan, const Shape& shape) {
  if (shape.plain || shape.kind == Kind::list) return true;
  return shape.kind == Kind::object && shape.groups.empty() &&
         std::ranges::all_of(shape.fields, [&](const Field& field) {
           return field.role == Role::member && field.written == field.name &&
                  !(field.null_is_absent && plan[field.shape].kind == Kind::maybe);
         });
}

}  // namespace

diagnosis::Treatment PlanRestorer::treatment(std::span<const diagnosis::Step> path) const {
  const Shape& root = plan_[plan_.root];
  const bool is_wrapped = root.kind == Kind::box;
  const Shape* shape = &without_scalars(plan_, is_wrapped ? plan_[root.inner] : root);
  const Field* field = nullptr;
  for (const diagnosis::Step& step : path) {
    if (shape->plain || step.in_object != (shape->kind == Kind::object)) return {};
    field = step.in_object ? shape->field_written(step.key) : nullptr;
    ShapeId id = field != nullptr ? field->shape : shape->inner;
    if (!step.in_object && step.index < shape->parts.size()) id = shape->parts[step.index];
    if (id == none) return {};
    shape = &without_scalars(plan_, plan_[id]);
  }
  return {!keeps_its_form(plan_, *shape), field != nullptr && field->null_is_absent,
          is_wrapped && path.empty() ? std::string_view(root.name) : std::string_view()};
}

}  // namespace holdform::compile
