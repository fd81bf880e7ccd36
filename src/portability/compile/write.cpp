#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "compile/compilation.hpp"
#include "compile/constraints.hpp"
#include "compile/values.hpp"
#include "json/pointer.hpp"
#include "json/writer.hpp"
#include "recover/unambiguous_text.hpp"

namespace holdform::compile {
namespace {

using json::Value;

class ValueWriter {
 public:
  ValueWriter(const Plan& plan, Value root, json::Builder& out)
      : plan_(plan),
        out_(out),
        steps_(1'000'000 + std::int64_t{200} * root.node()->extent()),
        culprit_(root) {}

  bool write(ShapeId id, Value value) {
    if (--steps_ < 0) throw Refusal("finding a way to write this value takes too much work");
    const Shape& shape = plan_[id];
    if (shape.kind == Kind::choice) return write_choice(shape, value);
    if (!shape.allows(value) || !keeps_constraints(shape, value, budget_)) {
      return fail(value, "the compiled schema has no place for such a value");
    }
    switch (shape.kind) {
      case Kind::list: return write_list(shape, value);
      case Kind::object: return write_object(shape, value);
      case Kind::tuple: return write_tuple(shape, value);
      case Kind::map: return write_entries(shape.key, shape.inner, members_of(value));
      case Kind::box:
      case Kind::maybe: return write_inside(shape, value);
      case Kind::text: write_text(value); return true;
      default: out_.copy(value); return true;
    }
  }

  [[nodiscard]] Value culprit() const { return culprit_; }
  [[nodiscard]] std::string_view reason() const { return reason_; }

 private:
  using Members = std::vector<json::Member>;
  /// For each field, the value that it is written from, or a marker's word.
  struct Slot {
    std::optional<Value> value;
    std::string_view word;
  };

  static Members members_of(Value object) {
    return {object.members().begin(), object.members().end()};
  }

  /// Of all the branches that fail, the one that came furthest explains best.
  bool fail(Value value, std::string_view reason) {
    if (value.node() >= culprit_.node()) {
      culprit_ = value;
      reason_ = reason;
    }
    return false;
  }

  bool write_choice(const Shape& shape, Value value) {
    const json::Builder::Mark before = out_.mark();
    for (const ShapeId part : shape.parts) {
      if ((plan_[part].types & schema::type_of(value)) == 0 ||
          failed_.contains({part, value.node()}))
        continue;
      if (write(part, value)) return true;
      failed_.emplace(part, value.node());
      out_.rewind(before);
    }
    return fail(value, "no branch of the compiled schema holds this value");
  }

  void write_text(Value value) { out_.string(recover::unambiguous_text(value)); }

  bool write_inside(const Shape& shape, Value value) {
    shape.kind == Kind::box ? out_.begin_object() : out_.begin_array();
    if (shape.kind == Kind::box) out_.key(shape.name);
    if ((shape.kind == Kind::box || !value.is_null()) && !write(shape.inner, value)) return false;
    out_.end();
    return true;
  }

  bool write_other(const Shape& shape, Value value, Value place) {
    if (shape.inner != none) return write(shape.inner, value);
    if (!shape.open)
      return fail(place, "it is not declared, and the compiled schema allows nothing else");
    out_.copy(value);
    return true;
  }

  bool write_list(const Shape& shape, Value array) {
    out_.begin_array();
    std::size_t index = 0;
    for (const Value item : array.items()) {
      if (!(index < shape.parts.size() ? write(shape.parts[index], item)
                                       : write_other(shape, item, item))) {
        return false;
      }
      ++index;
    }
    out_.end();
    return true;
  }

  bool write_entries(ShapeId key, ShapeId value, const Members& members) {
    out_.begin_array();
    for (const json::Member member : members) {
      out_.begin_object();
      out_.key(entry_key);
      if (!write(key, member.key)) return false;
      out_.key(entry_value);
      if (!write(value, member.value)) return false;
      out_.end();
    }
    out_.end();
    return true;
  }

  bool write_field(const Field& field, const Slot& slot) {
    if (!slot.value && slot.word.empty() && field.omissible) return true;
    out_.key(field.written);
    const bool is_listed = plan_[field.shape].kind == Kind::maybe;
    if (slot.value) {
      if (!slot.value->is_null() || !field.null_is_absent) return write(field.shape, *slot.value);
      return write_true_null(field.shape, *slot.value);
    }
    if (is_listed) out_.begin_array();
    if (!slot.word.empty()) out_.string(slot.word);
    if (slot.word.empty() && !is_listed) out_.null();
    if (is_listed) out_.end();
    return true;
  }

  /// Where null stands for absence, a null that is meant needs a box or a string around it.
  bool write_true_null(ShapeId id, Value null) {
    const Shape& shape = plan_[id];
    const bool is_listed = shape.kind == Kind::maybe;
    const ShapeId inner = is_listed ? shape.inner : shape.parts.front();
    if ((plan_[inner].types & schema::types::null) == 0) {
      return fail(null, "null is how the compiled schema leaves this field out");
    }
    if (is_listed) out_.begin_array();
    if (!write(inner, null)) return false;
    if (is_listed) out_.end();
    return true;
  }

  bool write_tuple(const Shape& shape, Value array) {
    auto next = array.items().begin();
    const auto end = array.items().end();
    out_.begin_object();
    for (const Field& field : shape.fields) {
      if (field.role == Role::member) {
        if (!write_field(field, next == end ? Slot() : Slot{*next++})) return false;
        continue;
      }
      out_.key(field.written);
      out_.begin_array();
      for (; next != end; ++next) {
        if (!write(field.shape, *next)) return false;
      }
      out_.end();
    }
    out_.end();
    return next == end || fail(*next, "the compiled tuple has no place for this item");
  }

  /// Sorts the members of `object` into `slots`, and leaves the undeclared ones in `others`.
  bool sort_members(const Shape& shape, const std::vector<Group::Part>& parts, Value object,
                    std::vector<Slot>& slots, Members& others) {
    std::unordered_map<std::string_view, Value> left;
    for (const json::Member member : object.members()) left.emplace(member.name(), member.value);
    for (const Group::Part part : parts) {
      if (!part.is_group && shape.fields[part.index].role == Role::rest) continue;
      const auto found = left.extract(part.is_group ? shape.groups[part.index].name
                                                    : shape.fields[part.index].name);
      const auto value = found.empty() ? std::nullopt : std::optional(found.mapped());
      if (part.is_group) {
        if (!sort_group(shape, shape.groups[part.index], value, slots)) return false;
      } else if (!value && shape.fields[part.index].required) {
        return fail(object, "it lacks a field that the compiled schema requires");
      } else {
        slots[part.index].value = value;
      }
    }
    for (const json::Member member : object.members()) {
      if (left.contains(member.name())) others.push_back(member);
    }
    return true;
  }

  bool sort_group(const Shape& shape, const Group& group, std::optional<Value> value,
                  std::vector<Slot>& slots) {
    const std::string_view word = !value             ? marked_absent
                                  : value->is_null() ? marked_null
                                                     : marked_present;
    if (group.marker != none) slots[group.marker].word = word;
    if (word != marked_present) return group.marker != none;
    if (!value->is_object()) return fail(*value, "the compiled schema holds only an object here");
    Members others;
    if (!sort_members(shape, group.parts, *value, slots, others)) return false;
    return others.empty() || fail(others[0].key, "it is not declared, and cannot be lifted");
  }

  bool write_object(const Shape& shape, Value object) {
    std::vector<Group::Part> own;
    for (std::uint32_t index = 0; shape.groups.empty() && index < shape.fields.size(); ++index) {
      own.push_back({false, index});
    }
    std::vector<Slot> slots(shape.fields.size());
    Members others;
    if (!sort_members(shape, shape.groups.empty() ? own : shape.groups[0].parts, object, slots,
                      others)) {
      return false;
    }
    out_.begin_object();
    for (std::size_t index = 0; index < slots.size(); ++index) {
      const Field& field = shape.fields[index];
      if (field.role == Role::rest) out_.key(field.written);
      if (!(field.role == Role::rest
                ? write_entries(shape.key, field.shape, std::exchange(others, {}))
                : write_field(field, slots[index]))) {
        return false;
      }
    }
    for (const json::Member member : others) {
      out_.copy(member.key);
      if (!write_other(shape, member.value, member.key)) return false;
    }
    out_.end();
    return true;
  }

  const Plan& plan_;
  json::Builder& out_;
  std::int64_t steps_;
  regex::Budget budget_;
  std::set<std::pair<ShapeId, const json::detail::Node*>> failed_;
  Value culprit_;
  std::string_view reason_ = "the compiled schema cannot hold it";
};

}  // namespace

void write_value(const Plan& plan, Value value, json::Builder& out) {
  ValueWriter writer(plan, value, out);
  if (writer.write(plan.root, value)) return;
  const std::string path = json::Locator(value).pointer(writer.culprit());
  throw Refusal("cannot write " + (path.empty() ? "the value" : path) + ": " +
                std::string(writer.reason()));
}

}  // namespace holdform::compile
