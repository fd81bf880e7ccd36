// Turns what a model wrote for the compiled schema back into a value of the original schema. It
// walks the adapted plan and the written value together, and undoes each shape's rewrite:
//
//   a map      [{"key": "a", "value": 1}]  becomes  {"a": 1}
//   a tuple    {"item_0": 1, "item_1": 2}  becomes  [1, 2]
//   a box      {"value": 3}                becomes  3
//   a text     "[1, 2]"                    becomes  [1, 2]
//
// Restoring does not validate. What is not in the compiled shape is passed on as it stands, for the
// original schema to judge, since a model may have ignored the compiled one. Where undoing a
// rewrite would lose something, as with two entries that give one key different values, that is a
// finding.
#include <algorithm>
#include <deque>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compile/branch_finder.hpp"
#include "compile/values.hpp"
#include "diagnose/restorer.hpp"

namespace holdform::compile {

using json::Value;

namespace {

/// Serves one value.
class Restoring {
 public:
  Restoring(const Plan& plan, json::Value root, json::Builder& out, diagnosis::Restoration& report)
      : plan_(plan), branch_finder_(plan, root), out_(out), report_(report) {}

  void add(ShapeId id, json::Value written);

 private:
  /// An object that is being restored.
  struct Object {
    std::size_t node;
    /// The names so far, with what was written for each.
    std::unordered_map<std::string_view, json::Value> names;
  };
  using Slots = std::vector<std::optional<json::Member>>;

  static constexpr std::string_view form_of_entries =
      R"(must be a list of entries, each with a string "key", a "value" and nothing else)";

  void descend();
  void fault(Category category, json::Value place, std::size_t node, std::string_view words);
  void add_rewritten(const Shape& shape, json::Value written);
  void add_as_it_stands(const Shape& shape, json::Value written);
  bool add_stringified(ShapeId id, json::Value written);
  void add_text(json::Value written);
  void add_choice(const Shape& shape, json::Value written);
  void add_boxed(const Shape& shape, json::Value written);
  void add_maybe(const Shape& shape, json::Value written);
  void add_list(const Shape& shape, json::Value written);
  [[nodiscard]] bool is_no_value(const Field& field, json::Value written) const;
  [[nodiscard]] bool is_absent(const Field& field, json::Value written) const;
  void add_tuple(const Shape& shape, json::Value written);

  // Objects are put together from fields, entries and the fields of lifted objects.
  bool add_key(Object& object, std::string_view name, json::Member written);
  void add_entries(Object& object, ShapeId id, json::Value written);
  void add_map(const Shape& shape, json::Value written);
  void add_field(Object& object, const Field& field, json::Member member);
  void note_alias(const Object& object, const Field& field, Span span);
  void add_object(const Shape& shape, json::Value written);
  void add_parts(const Shape& shape, const Group& group, const Slots& slots, Object& object,
                 Span span);
  std::optional<json::Member> first_given(const Shape& shape, const Group& group,
                                          const Slots& slots);
  void add_group(const Shape& shape, const Group& group, const Slots& slots, Object& parent,
                 Span around);

  const Plan& plan_;
  BranchFinder branch_finder_;
  json::Builder& out_;
  diagnosis::Restoration& report_;
  /// They stay alive, since the branch finder remembers values by their address.
  std::deque<json::Document> decoded_;
  std::size_t depth_ = 0;
};

/// Lifted objects and JSON in strings make a value deeper than its text.
constexpr std::size_t most_nested_shapes = 3 * json::max_depth;

}  // namespace

void Restoring::add(ShapeId id, Value written) {
  const Shape& shape = plan_[id];
  if (shape.plain) return out_.copy(written);
  branch_finder_.step();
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
  const std::vector<ShapeId> closest = branch_finder_.closest(shape, written);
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
    branch_finder_.step(restored.node()->extent());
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
  branch_finder_.step(group.parts.size());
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

// This tells a reader of an unfinished answer which of its parts can be judged as they stand.
diagnosis::WrittenForm PlanRestorer::written_form(std::span<const diagnosis::Step> path) const {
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
