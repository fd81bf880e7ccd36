#include "compile/branch_finder.hpp"

#include <algorithm>
#include <stdexcept>

namespace holdform::compile {

using json::Value;

BranchFinder::BranchFinder(const Plan& plan, Value root)
    : plan_(plan), steps_(10'000'000 + std::int64_t{500} * root.node()->extent()) {}

void BranchFinder::step(std::size_t count) {
  steps_ -= std::int64_t(count);
  if (steps_ < 0) throw std::length_error("restoring takes too much work");
}

std::vector<ShapeId> BranchFinder::closest(const Shape& choice, Value written) {
  step(choice.parts.size());
  std::vector<ShapeId> found;
  int best = 1;
  for (const ShapeId part : choice.parts) {
    const int near = closeness(plan_[part], written);
    if (near > best) found.clear();
    best = std::max(best, near);
    if (near == best) found.push_back(part);
  }
  if (found.size() < 2) return found;
  const auto exact =
      std::ranges::find_if(found, [&](ShapeId part) { return holds(part, written); });
  return exact == found.end() ? found : std::vector{*exact};
}

/// 0 for another type, 1 for the same, 2 if the constants agree, and 3 if every key is known too.
int BranchFinder::closeness(const Shape& shape, Value written) const {
  if ((shape.written_types() & schema::type_of(written)) == 0) return 0;
  if (shape.kind == Kind::box) return !written.find(shape.name) ? 0 : written.size() == 1 ? 3 : 2;
  if (shape.kind == Kind::scalar) return shape.allows(written) ? 3 : 1;
  if (shape.kind != Kind::object && shape.kind != Kind::tuple) return 3;
  int near = 3;
  for (const json::Member member : written.members()) {
    const Field* const field = shape.field_written(member.name());
    if (field == nullptr) {
      if (!shape.open && shape.inner == none) near = 2;
    } else if (const Shape& tag = plan_[field->shape]; field->role != Role::rest &&
                                                       tag.kind == Kind::scalar && tag.choices &&
                                                       !tag.allows(member.value)) {
      return 1;
    }
  }
  return near;
}

bool BranchFinder::holds(ShapeId id, Value written) {
  step();
  const Shape& shape = plan_[id];
  if (shape.kind == Kind::choice) {
    const auto any_part = [&] {
      return std::ranges::any_of(shape.parts, [&](ShapeId part) { return holds(part, written); });
    };
    if (!written.is_container()) return any_part();
    const auto known = known_.find({id, written.node()});
    if (known != known_.end()) return known->second;
    const bool result = any_part();
    return known_[{id, written.node()}] = result;
  }
  if ((shape.written_types() & schema::type_of(written)) == 0) return false;
  switch (shape.kind) {
    case Kind::scalar: return shape.allows(written);
    case Kind::object:
    case Kind::tuple: return holds_members(shape, written);
    case Kind::list:
    case Kind::maybe: return holds_items(shape, written);
    case Kind::map: return holds_rest(true, shape.inner, written);
    case Kind::box: {
      const auto inner = written.find(shape.name);
      return written.size() == 1 && inner && holds(shape.inner, *inner);
    }
    default: return true;
  }
}

bool BranchFinder::holds_members(const Shape& shape, Value written) {
  step(shape.fields.size());
  auto missing =
      std::ranges::count_if(shape.fields, [](const Field& field) { return !field.omissible; });
  for (const json::Member member : written.members()) {
    const Field* const field = shape.field_written(member.name());
    if (field == nullptr) {
      if (shape.inner != none ? !holds(shape.inner, member.value) : !shape.open) return false;
      continue;
    }
    if (field->role == Role::rest
            ? !holds_rest(shape.kind == Kind::object, field->shape, member.value)
            : !holds(field->shape, member.value)) {
      return false;
    }
    if (!field->omissible) --missing;
  }
  return missing == 0;
}

bool BranchFinder::holds_items(const Shape& shape, Value written) {
  std::size_t index = 0;
  return std::ranges::all_of(written.items(), [&](Value item) {
    const ShapeId id = index < shape.parts.size() ? shape.parts[index] : shape.inner;
    ++index;
    return id == none ? shape.open : holds(id, item);
  });
}

bool BranchFinder::holds_rest(bool as_entries, ShapeId id, Value written) {
  return written.is_array() && std::ranges::all_of(written.items(), [&](Value item) {
           if (!as_entries) return holds(id, item);
           const auto entry = read_entry(item);
           return entry && holds(id, entry->value);
         });
}

std::optional<json::Member> read_entry(Value entry) {
  if (entry.size() != 2) return std::nullopt;
  const auto key = entry.find(entry_key);
  const auto value = entry.find(entry_value);
  if (!key || !key->is_string() || !value) return std::nullopt;
  return json::Member{*key, *value};
}

}  // namespace holdform::compile
