// Restores wrappers, choices, arrays and JSON in strings.
#include <algorithm>
#include <stdexcept>

#include "compile/restoring.hpp"
#include "compile/values.hpp"

namespace holdform::compile {

using json::Value;

namespace {

/// Lifted objects and JSON in strings make a value deeper than its text.
constexpr std::size_t most_nested_shapes = 3 * json::max_depth;

}  // namespace

void Restoring::add(ShapeId id, Value written) {
  const Shape& shape = plan_[id];
  if (shape.plain) return out_.copy(written);
  matcher_.step();
  descend();
  if (!add_stringified(id, written)) add_rewritten(shape, written);
  --depth_;
}

void Restoring::descend() {
  if (++depth_ > most_nested_shapes) throw std::length_error("the value is nested too deeply");
}

void Restoring::fault(Category category, Value place, std::size_t node, std::string_view words) {
  report_.note(category, false, place.span(), node, words);
}

void Restoring::add_rewritten(const Shape& shape, Value written) {
  if (shape.kind == Kind::choice) return add_choice(shape, written);
  if (shape.kind == Kind::box) return add_boxed(shape, written);
  if (shape.kind == Kind::maybe) return add_maybe(shape, written);
  if ((shape.written_types() & schema::type_of(written)) == 0)
    return add_as_it_stands(shape, written);
  switch (shape.kind) {
    case Kind::list: return add_list(shape, written);
    case Kind::map: return add_map(shape, written);
    case Kind::tuple: return add_tuple(shape, written);
    case Kind::text: return add_text(written);
    default: return add_object(shape, written);
  }
}

// One entry without its list is also a map of two members, so it has two readings.
void Restoring::add_as_it_stands(const Shape& shape, Value written) {
  const auto is_map = [&](ShapeId part) { return plan_[part].kind == Kind::map; };
  if (read_entry(written) &&
      (shape.kind == Kind::map ||
       (shape.kind == Kind::choice && std::ranges::any_of(shape.parts, is_map)))) {
    fault(Category::type_mismatch, written, out_.size(), form_of_entries);
  }
  out_.copy(written);
}

// The usual recovery has to come first here, since what is inside may need restoring.
bool Restoring::add_stringified(ShapeId id, Value written) {
  if (!written.is_string() || report_.strict) return false;
  const schema::Types wanted = plan_.written_types(id);
  if (((wanted | plan_[id].types) & schema::types::string) != 0) return false;
  const std::size_t records = report_.records.size();
  json::Document& inner = decoded_.emplace_back();
  if (!report_.decode(written, inner) ||
      !(inner.root().is_string() ||
        (inner.root().is_container() && (schema::type_of(inner.root()) & wanted) != 0))) {
    report_.records.resize(records);
    return false;
  }
  const std::size_t node = out_.size();
  const json::Builder::Mark before = out_.mark();
  add(id, inner.root());
  if (out_.at(node).is_string()) {
    out_.rewind(before);
    report_.records.resize(records);
    return false;
  }
  if (inner.root().is_container()) {
    report_.note(Category::stringified_json, true, written.span(), node,
                 "the value is JSON inside a string");
  }
  return true;
}

void Restoring::add_text(Value written) {
  json::Document inner;
  if (report_.decode(written, inner)) return out_.copy(inner.root());
  fault(Category::parse_error, written, out_.size(),
        "this string must hold JSON text, and does not");
  out_.copy(written);
}

// Branches that come equally close count only if they agree.
void Restoring::add_choice(const Shape& shape, Value written) {
  const std::vector<ShapeId> closest = matcher_.closest(shape, written);
  if (closest.empty()) return add_as_it_stands(shape, written);
  const json::Builder::Mark before = out_.mark();
  const std::size_t records = report_.records.size();
  std::optional<json::Document> agreed;
  for (const ShapeId branch : closest) {
    out_.rewind(before);
    report_.records.resize(records);
    add(branch, written);
    if (closest.size() == 1) return;
    const Value restored = out_.at(before.size);
    matcher_.step(restored.node()->extent());
    if (!agreed) agreed = json::Document::copy_of(restored);
    if (agreed->root() == restored) continue;
    out_.rewind(before);
    report_.records.resize(records);
    return out_.copy(written);
  }
}

void Restoring::add_boxed(const Shape& shape, Value written) {
  const std::optional<Value> inner = written.find(shape.name);
  if (!inner) {
    return plan_[shape.inner].kind == Kind::text ? out_.copy(written) : add(shape.inner, written);
  }
  for (const json::Member member : written.members()) {
    if (member.name() == shape.name) continue;
    fault(Category::extra_field, member.key, out_.size(),
          "no field may stand beside the wrapped value");
  }
  add(shape.inner, *inner);
}

void Restoring::add_maybe(const Shape& shape, Value written) {
  if (!written.is_array())
    return written.is_null() ? out_.copy(written) : add(shape.inner, written);
  if (written.size() == 0) return out_.null(written.span());
  if (written.size() == 1) return add(shape.inner, *written.items().begin());
  fault(Category::item_count, written, out_.size(), "this list must hold one value or none");
  out_.copy(written);
}

void Restoring::add_list(const Shape& shape, Value written) {
  out_.begin_array(written.span().begin);
  std::size_t index = 0;
  for (const Value item : written.items()) {
    const ShapeId id = index < shape.parts.size() ? shape.parts[index] : shape.inner;
    id == none ? out_.copy(item) : add(id, item);
    ++index;
  }
  out_.end(written.span().end);
}

bool Restoring::is_no_value(const Field& field, Value written) const {
  return written.is_null() || (plan_[field.shape].kind == Kind::maybe && field.role != Role::rest &&
                               written.is_array() && written.size() == 0);
}

bool Restoring::is_absent(const Field& field, Value written) const {
  return (field.null_is_absent || field.role == Role::rest) && is_no_value(field, written);
}

void Restoring::add_tuple(const Shape& shape, Value written) {
  const std::size_t node = out_.size();
  Slots slots(shape.fields.size());
  for (const json::Member member : written.members()) {
    if (const Field* const field = shape.field_written(member.name())) {
      if (!is_absent(*field, member.value))
        slots[std::size_t(field - shape.fields.data())] = member;
    } else {
      fault(Category::extra_field, member.key, node, "this field is no item of the tuple");
    }
  }
  out_.begin_array(written.span().begin);
  bool has_gap = false;
  for (std::size_t index = 0; index < slots.size(); ++index) {
    const Field& field = shape.fields[index];
    const bool is_rest = field.role == Role::rest;
    const Value value = slots[index] ? slots[index]->value : Value();
    if (!slots[index] || (is_rest && value.is_array() && value.size() == 0)) {
      has_gap = true;
    } else if (has_gap) {
      fault(Category::item_count, value, node,
            "this item has a value, but an earlier one has none");
    } else if (is_rest && !value.is_array()) {
      fault(Category::type_mismatch, value, node, "the further items must be a list");
    } else if (is_rest) {
      for (const Value item : value.items()) add(field.shape, item);
    } else {
      add(field.shape, value);
    }
  }
  out_.end(written.span().end);
}

PlanRestorer::PlanRestorer(const Plan& plan) : plan_(plan) {
  for (const ShapeId id : plan.nearest_first()) {
    if (plan[id].kind == Kind::box) names_.add(plan[id].name);
    for (const Field& field : plan[id].fields) names_.add(field.written);
  }
}

void PlanRestorer::restore(Value written, json::Builder& out,
                           diagnosis::Restoration& report) const {
  Restoring(plan_, written, out, report).add(plan_.root, written);
}

}  // namespace holdform::compile
