// Puts objects together again, from fields, entries and the fields of lifted objects.
#include "compile/restoring.hpp"

namespace holdform::compile {

using json::Value;

namespace {

/// A marker's word; empty if it has none, or is no word.
std::string_view word_in(Value marker) {
  return (marker.is_array() && marker.size() == 1 ? *marker.items().begin() : marker).string();
}

}  // namespace

// Adds the key of a member, unless the object has one of that name.
bool Restoring::add_key(Object& object, std::string_view name, json::Member written) {
  const auto [first, is_new] = object.names.emplace(name, written.value);
  if (is_new) {
    out_.key(name, written.key.span());
  } else if (first->second == written.value) {
    report_.note(Category::duplicate_key, !report_.strict, written.key.span(), object.node,
                 "a key is written twice, with equal values");
  } else {
    fault(Category::duplicate_key, written.key, object.node,
          "a key is written twice, with different values; exactly one is wanted");
  }
  return is_new;
}

void Restoring::add_entries(Object& object, ShapeId id, Value written) {
  if (!written.is_array()) fault(Category::type_mismatch, written, object.node, form_of_entries);
  for (const Value item : written.items()) {
    const std::optional<json::Member> entry = read_entry(item);
    if (!entry) fault(Category::type_mismatch, item, object.node, form_of_entries);
    if (entry && add_key(object, entry->name(), *entry)) add(id, entry->value);
  }
}

void Restoring::add_map(const Shape& shape, Value written) {
  Object object{out_.size()};
  out_.begin_object(written.span().begin);
  add_entries(object, shape.inner, written);
  out_.end(written.span().end);
}

void Restoring::add_field(Object& object, const Field& field, json::Member member) {
  if (is_absent(field, member.value)) return;
  if (field.role == Role::rest) return add_entries(object, field.shape, member.value);
  if (add_key(object, field.name, member)) add(field.shape, member.value);
}

void Restoring::note_alias(const Object& object, const Field& field, Span span) {
  if (field.required && field.written != field.name && !object.names.contains(field.name)) {
    report_.aliases.push_back({span, field.name, field.written});
  }
}

void Restoring::add_object(const Shape& shape, Value written) {
  Object object{out_.size()};
  Slots slots(shape.groups.empty() ? 0 : shape.fields.size());
  out_.begin_object(written.span().begin);
  for (const json::Member member : written.members()) {
    const Field* const field = shape.field_written(member.name());
    if (field == nullptr || (field->role == Role::marker && member.value.is_object())) {
      if (!add_key(object, member.name(), member)) continue;
      const ShapeId id = field == nullptr ? shape.inner : none;
      id == none ? out_.copy(member.value) : add(id, member.value);
    } else if (shape.groups.empty()) {
      add_field(object, *field, member);
    } else {
      slots[std::size_t(field - shape.fields.data())] = member;
    }
  }
  if (shape.groups.empty()) {
    for (const Field& field : shape.fields) note_alias(object, field, written.span());
  } else {
    add_parts(shape, shape.groups[0], slots, object, written.span());
  }
  out_.end(written.span().end);
}

void Restoring::add_parts(const Shape& shape, const Group& group, const Slots& slots,
                          Object& object, Span span) {
  for (const Group::Part part : group.parts) {
    if (part.is_group) {
      add_group(shape, shape.groups[part.index], slots, object, span);
      continue;
    }
    if (slots[part.index]) add_field(object, shape.fields[part.index], *slots[part.index]);
    note_alias(object, shape.fields[part.index], span);
  }
}

// The first member under `group` that says something.
std::optional<json::Member> Restoring::first_given(const Shape& shape, const Group& group,
                                                   const Slots& slots) {
  matcher_.step(group.parts.size());
  for (const Group::Part part : group.parts) {
    const Group* const inner = part.is_group ? &shape.groups[part.index] : nullptr;
    const std::uint32_t index = inner != nullptr ? inner->marker : part.index;
    const auto member = index != none ? slots[index] : std::nullopt;
    if (member && !is_no_value(shape.fields[index], member->value) &&
        (inner == nullptr || word_in(member->value) == marked_present)) {
      return member;
    }
    if (const auto deeper = inner != nullptr ? first_given(shape, *inner, slots) : std::nullopt)
      return deeper;
  }
  return std::nullopt;
}

void Restoring::add_group(const Shape& shape, const Group& group, const Slots& slots,
                          Object& parent, Span around) {
  const std::optional<json::Member> given = first_given(shape, group, slots);
  auto marker = group.marker != none ? slots[group.marker] : std::nullopt;
  if (marker && !marker->value.is_null() && is_no_value(shape.fields[group.marker], marker->value))
    marker.reset();
  if (!marker && !given && (group.marker != none || parent.names.contains(group.name))) return;

  // A null in the marker's place is the object's own, from a model that did not lift it.
  const std::string_view word = !marker                   ? marked_present
                                : marker->value.is_null() ? marked_null
                                                          : word_in(marker->value);
  if (word != marked_present) {
    if (word != marked_absent && word != marked_null) {
      fault(Category::enum_violation, marker->value, parent.node,
            "must say whether the object is there, in one of the listed words");
    } else if (given) {
      fault(Category::extra_field, given->key, parent.node,
            "this field has a value, but its object is marked as not there");
    } else if (word == marked_null && add_key(parent, group.name, *marker)) {
      out_.null(marker->value.span());
    }
    return;
  }
  const std::optional<json::Member> anchor = given ? given : marker;
  const Span span = anchor ? Span{anchor->key.span().begin, anchor->value.span().end} : around;
  if (!parent.names.emplace(group.name, Value()).second) {
    return fault(Category::duplicate_key, anchor->key, parent.node,
                 "this object is also written whole; exactly one form is wanted");
  }
  out_.key(group.name, span);
  Object object{out_.size()};
  descend();
  out_.begin_object(span.begin);
  add_parts(shape, group, slots, object, span);
  out_.end(span.end);
  --depth_;
}

}  // namespace holdform::compile
