// Lifts chains of objects into siblings: {"a": {"b": 1}} is written {"a.b": 1}.
#include <algorithm>
#include <set>

#include "compile/adapt.hpp"

namespace holdform::compile {
namespace {

constexpr std::size_t most_lifted_levels = 32;

std::shared_ptr<const schema::ValueTable> marker_words(bool may_be_absent, bool may_be_null) {
  static const auto words = json::Document::parse(R"(["present", "absent", "null"])");
  auto table = std::make_shared<schema::ValueTable>();
  for (const json::Value word : words.root().items()) {
    if (word.string() == marked_present ||
        (word.string() == marked_absent ? may_be_absent : may_be_null)) {
      table->add(word);
    }
  }
  return table;
}

class Lifter {
 public:
  /// Objects are read from `before`, so that none is lifted after it has taken in others.
  /// Lifting copies fields, which shared definitions can multiply; it stops at `most_fields`.
  Lifter(const Plan& before, Plan& plan, std::size_t most_fields)
      : before_(before), plan_(plan), fields_left_(most_fields) {}

  void lift_into(ShapeId id) {
    owner_ = {};
    taken_.clear();
    for (const Field& field : before_[id].fields) taken_.insert(field.written);
    chain_ = {id};
    owner_.groups.push_back({.origin = id});
    add_members(0, id, "", true);
    if (owner_.groups.size() == 1) return;
    Shape& shape = plan_[id];
    shape.fields = std::move(owner_.fields);
    shape.groups = std::move(owner_.groups);
    shape.rewrites.insert(shape.rewrites.end(), owner_.rewrites.begin(), owner_.rewrites.end());
  }

 private:
  /// The object in `field`, perhaps beside null, if it can be lifted.
  [[nodiscard]] ShapeId liftable(const Field& field) const {
    std::vector<ShapeId> branches = before_.branches(field.shape);
    std::erase_if(branches, [&](ShapeId id) { return before_[id].types == schema::types::null; });
    if (field.role != Role::member || branches.size() != 1) return none;
    const Shape& shape = before_[branches[0]];
    const bool fits = shape.kind == Kind::object && !shape.fields.empty() && shape.inner == none &&
                      shape.fields.back().role == Role::member &&
                      shape.fields.size() <= fields_left_ && chain_.size() < most_lifted_levels;
    return fits && std::ranges::find(chain_, branches[0]) == chain_.end() ? branches[0] : none;
  }

  std::uint32_t add_field(Field field, const std::string& prefix, bool sure) {
    if (!prefix.empty()) {
      field.written = unused_name(prefix + field.name,
                                  [&](const std::string& name) { return taken_.contains(name); });
      taken_.insert(field.written);
    }
    field.omissible = !sure;
    owner_.fields.push_back(std::move(field));
    return std::uint32_t(owner_.fields.size() - 1);
  }

  /// `sure` says that every value of the owner has this object.
  void add_members(std::uint32_t group, ShapeId id, const std::string& prefix, bool sure) {
    for (const Field& field : before_[id].fields) {
      const ShapeId child = liftable(field);
      const Group::Part part = child == none
                                   ? Group::Part{false, add_field(field, prefix, sure)}
                                   : Group::Part{true, add_group(field, child, prefix, sure)};
      owner_.groups[group].parts.push_back(part);
    }
  }

  std::uint32_t add_group(const Field& field, ShapeId child, const std::string& prefix, bool sure) {
    const auto group = std::uint32_t(owner_.groups.size());
    owner_.groups.push_back({.name = field.name, .origin = child});
    const bool may_be_null = child != field.shape;
    const bool needs_marker = may_be_null || !field.required;
    if (needs_marker) {
      Field marker{
          .name = field.name, .written = field.written, .required = true, .role = Role::marker};
      marker.shape = plan_.add({.kind = Kind::scalar,
                                .types = schema::types::string,
                                .choices = marker_words(!field.required, may_be_null)});
      owner_.groups[group].marker = add_field(std::move(marker), prefix, sure);
    }
    const std::string path = prefix + field.name;
    owner_.rewrites.push_back(
        {"flattened", "the fields of \"" + path + "\" are written as \"" + path + ".NAME\""});
    fields_left_ -= before_[child].fields.size();
    chain_.push_back(child);
    add_members(group, child, path + ".", sure && !needs_marker);
    chain_.pop_back();
    return group;
  }

  const Plan& before_;
  Plan& plan_;
  std::size_t fields_left_;
  Shape owner_;
  std::set<std::string> taken_;
  std::vector<ShapeId> chain_;
};

}  // namespace

void flatten(Plan& plan, std::size_t depth, std::size_t most_fields) {
  const Plan before = plan;
  const Order order(before);
  Lifter lifter(before, plan, most_fields);
  // One more than the objects above a shape, along the longest way; 0 if nothing leads to it.
  std::vector<std::size_t> levels(before.shapes.size());
  levels[plan.root] = 1;
  for (const ShapeId id : order.shapes()) {
    if (levels[id] == 0) continue;
    const Kind kind = plan[id].kind;
    if (kind == Kind::object && levels[id] >= depth) lifter.lift_into(id);
    const bool is_level = kind == Kind::object || kind == Kind::tuple || kind == Kind::map;
    for_each_part(plan[id], [&](ShapeId part) {
      if (part < levels.size())
        levels[part] = std::max(levels[part], levels[id] + (is_level ? 1 : 0));
    });
  }
}

}  // namespace holdform::compile
