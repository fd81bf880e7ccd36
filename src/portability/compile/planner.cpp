// Builds the neutral plan, breadth first. Each distinct Conjunction of subschemas gets one shape,
// whose id is given out before the shape is filled in. That is how a recursive schema becomes a
// cycle in the plan, and why it is the deepest parts that are left as `any` when the work runs out.
//
// For example, {"type": ["string", "null"], "maxLength": 5} becomes a `choice` of two `scalar`
// shapes. Both keep the subschema in `nodes`, from which the printer later reads the length.
#include "compile/planner.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "compile/conjunction.hpp"

namespace holdform::compile {
namespace {

constexpr std::size_t most_shapes = 30'000;
constexpr std::size_t most_planning_work = 2'000'000;
/// Unions that apply to one value multiply their branches.
constexpr std::size_t most_combinations = 64;

constexpr std::array<schema::Types, 6> families = {schema::types::object,  schema::types::array,
                                                   schema::types::string,  schema::types::number,
                                                   schema::types::boolean, schema::types::null};

bool says_nothing(const schema::Node* node) {
  return node->unchecked == schema::types::all;
}

class Planner {
 public:
  explicit Planner(const schema::Program& program) {
    plan_.root = shape_of({&program.root()}, {});
    Notes notes = notes_in(program.source());
    for (; !waiting_.empty(); waiting_.pop_front()) {
      build(plan_[waiting_.front().second], waiting_.front().first);
    }
    notes.fill(plan_[plan_.root].notes);
    plan_[plan_.root].notes = notes;
  }

  Plan take() { return std::move(plan_); }

 private:
  [[nodiscard]] bool is_spent() const {
    return work_ > most_planning_work || plan_.shapes.size() > most_shapes;
  }

  ShapeId add(Shape shape) {
    shape.origin = ShapeId(plan_.shapes.size());
    return plan_.add(std::move(shape));
  }

  ShapeId shape_of(Conjunction all) {
    const auto [entry, is_new] = known_.emplace(all, ShapeId(plan_.shapes.size()));
    if (is_new) waiting_.emplace_back(std::move(all), add({}));
    return entry->second;
  }

  /// Where nothing is sure about a value, it is one of the things that are possible.
  ShapeId shape_of(const Nodes& sure, Nodes possible) {
    if (is_spent()) return add({.rewrites = {too_large()}});
    std::erase_if(possible, [](const schema::Node* node) { return node->is_false(); });
    if (!possible.empty() && std::all_of(sure.begin(), sure.end(), says_nothing)) {
      Shape choice{.kind = Kind::choice};
      for (const schema::Node* const node : sure) choice.notes.fill(notes_in(node->source));
      for (const schema::Node* const node : possible) choice.parts.push_back(shape_of({node}, {}));
      return choice.parts.size() == 1 && sure.empty() ? choice.parts[0] : add(std::move(choice));
    }
    Conjunction all;
    work_ += all.add(sure) + all.add_possible(possible);
    return shape_of(std::move(all));
  }

  static Rewrite too_large() {
    return {"described", "the schema is too large to follow any further here"};
  }

  void build(Shape& shape, Conjunction& all) {
    shape.own.assign(all.nodes.begin() + std::ptrdiff_t(all.inherited), all.nodes.end());
    for (const schema::Node* const node : shape.own) shape.notes.fill(notes_in(node->source));
    shape.types = all.types();
    if (is_spent()) return shape.rewrites.push_back(too_large());
    if (!all.unions.empty() && wants_branches(all)) return build_branches(shape, all);
    shape.loose = all.unions;
    for (const schema::Union* const loose : shape.loose) work_ += all.add_possible(loose->branches);

    if (!all.is_typed()) {
      // A schema with `properties` and no `type` allows a number too, but nobody means that.
      const schema::Types implied = all.implied_types() & shape.types;
      if (implied == 0 && shape.types != 0) return;
      shape.types = implied;
    }
    const auto present = [&](schema::Types family) { return (family & shape.types) != 0; };
    if (std::ranges::count_if(families, present) == 1) return build_one_type(shape, all);
    shape.kind = Kind::choice;
    for (const schema::Types family : families) {
      if (!present(family)) continue;
      shape.parts.push_back(add({.types = schema::Types(family & shape.types)}));
      plan_[shape.parts.back()].loose = shape.loose;
      build_one_type(plan_[shape.parts.back()], all);
    }
    shape.loose.clear();
  }

  /// A union beside declared properties refines one object, which is better kept whole.
  static bool wants_branches(const Conjunction& all) {
    std::size_t combinations = 1;
    for (const schema::Union* const alternatives : all.unions) {
      combinations = std::min(combinations * alternatives->branches.size(), most_shapes);
    }
    return !all.declares_properties() &&
           (all.unions.size() == 1 || combinations <= most_combinations);
  }

  void build_branches(Shape& shape, const Conjunction& all) {
    shape.kind = Kind::choice;
    const Conjunction rest = all.without_first_union();
    for (const schema::Node* const node : all.unions.front()->branches) {
      if (is_spent()) return shape.parts.push_back(add({.rewrites = {too_large()}}));
      Conjunction branch = rest;
      work_ += branch.add({node}) + rest.possible.size();
      shape.parts.push_back(shape_of(std::move(branch)));
    }
  }

  void build_one_type(Shape& shape, const Conjunction& all) {
    shape.nodes = all.nodes;
    shape.choices = all.choices(shape.types);
    work_ += shape.choices ? shape.choices->values().size() : 0;
    if (shape.choices && shape.choices->values().empty()) {
      shape.kind = Kind::never;
    } else if ((shape.types & (schema::types::object | schema::types::array)) == 0) {
      shape.kind = Kind::scalar;
    } else if (!shape.choices) {
      shape.types == schema::types::object ? build_object(shape, all) : build_array(shape, all);
    }
  }

  void build_object(Shape& shape, const Conjunction& all) {
    shape.kind = Kind::object;
    schema::NameTable names;
    for (const schema::Node* const node : all.nodes) declare(shape, names, *node, true);
    for (const schema::Node* const node : all.possible) declare(shape, names, *node, false);
    for (Field& field : shape.fields) {
      Nodes sure;
      Nodes possible;
      if (!is_spent()) {
        for (const auto* node : all.nodes) append_member_schemas(*node, field.name, budget_, sure);
        for (const auto* node : all.possible) {
          append_member_schemas(*node, field.name, budget_, possible);
        }
        work_ += all.nodes.size() + all.possible.size();
      }
      field.shape = shape_of(sure, std::move(possible));
    }
    build_other_members(shape, all);
  }

  void declare(Shape& shape, schema::NameTable& names, const schema::Node& node, bool sure) {
    if (!node.objects) return;
    const auto field_named = [&](std::string_view name) -> Field& {
      const std::uint32_t index = names.add(name);
      if (index == shape.fields.size()) {
        shape.fields.push_back({.name = std::string(name), .written = std::string(name)});
      }
      return shape.fields[index];
    };
    work_ += node.objects->properties.size();
    for (const auto& property : node.objects->properties) {
      field_named(property.name.string()).required |= sure && property.required;
    }
    for (const auto& dependency : node.objects->dependencies) {
      for (const json::Value name : dependency.names) field_named(name.string());
    }
    // The graph leads past a reference, and so past the annotations beside it.
    for (const json::Member member :
         node.source.find("properties").value_or(json::Value()).members()) {
      const std::uint32_t index = names.find(member.name());
      if (index != schema::absent && member.value.find("$ref")) {
        shape.fields[index].notes.fill(notes_in(member.value));
      }
    }
  }

  void build_other_members(Shape& shape, const Conjunction& all) {
    Nodes additional;
    Nodes patterned;
    Nodes names;
    std::size_t fewest = 0;
    for (const schema::Node* const node : all.nodes) {
      if (!node->objects) continue;
      const schema::ObjectChecks& checks = *node->objects;
      if (checks.additional.node != nullptr) additional.push_back(checks.additional.node);
      if (checks.property_names.node != nullptr) names.push_back(checks.property_names.node);
      for (const auto& entry : checks.patterned) patterned.push_back(entry.node);
      fewest = std::max(fewest, checks.count.min);
    }
    for (const schema::Node* const node : all.nodes) {
      const auto* const unevaluated =
          node->unevaluated ? node->unevaluated->properties.node : nullptr;
      if (additional.empty() && unevaluated != nullptr) additional.push_back(unevaluated);
    }
    shape.open = additional.empty();
    for (const schema::Node* const node : all.possible) {
      if (!node->objects || !shape.open) continue;
      if (const auto* const other = node->objects->additional.node) patterned.push_back(other);
      for (const auto& entry : node->objects->patterned) patterned.push_back(entry.node);
    }

    Shape values{.kind = Kind::choice};
    for (const schema::Node* const node : patterned) values.parts.push_back(shape_of({node}, {}));
    const bool needs_more = fewest > shape.fields.size() && patterned.empty();
    if (!shape.open || needs_more) values.parts.push_back(shape_of(additional, {}));
    if (values.parts.empty()) return;
    shape.inner = values.parts.size() == 1 ? values.parts[0] : add(std::move(values));

    Conjunction key;
    work_ += key.add(names);
    shape.key = add({.kind = Kind::scalar,
                     .types = schema::types::string,
                     .choices = key.choices(schema::types::string),
                     .nodes = key.nodes});
  }

  /// What applies to the item at `index`.
  static Nodes item_schemas(const Nodes& nodes, std::size_t index) {
    Nodes found;
    for (const schema::Node* const node : nodes) {
      if (!node->arrays) continue;
      const schema::ArrayChecks& checks = *node->arrays;
      const auto* const item =
          index < checks.prefix.size() ? checks.prefix[index] : checks.rest.node;
      if (item != nullptr) found.push_back(item);
    }
    for (const schema::Node* const node : nodes) {
      const auto* const unevaluated = node->unevaluated ? node->unevaluated->items.node : nullptr;
      if (found.empty() && unevaluated != nullptr) found.push_back(unevaluated);
    }
    return found;
  }

  void build_array(Shape& shape, const Conjunction& all) {
    std::size_t prefix = 0;
    std::size_t fewest = 0;
    std::size_t most = SIZE_MAX;
    for (const schema::Node* const node : all.nodes) {
      if (!node->arrays) continue;
      prefix = std::max(prefix, node->arrays->prefix.size());
      fewest = std::max(fewest, node->arrays->count.min);
      most = std::min(most, node->arrays->count.max);
    }
    shape.kind = prefix == 0 ? Kind::list : Kind::tuple;
    for (std::size_t index = 0; index < std::min(prefix, most); ++index) {
      const std::string name = "item_" + std::to_string(index);
      work_ += all.nodes.size();
      const ShapeId item = shape_of(is_spent() ? Nodes() : item_schemas(all.nodes, index), {});
      shape.fields.push_back(
          {.name = name, .written = name, .shape = item, .required = index < fewest});
    }
    const Nodes rest = item_schemas(all.nodes, prefix);
    if (prefix > 0 && most <= prefix) return;
    shape.open = prefix > 0 && rest.empty() && fewest <= prefix;
    if (!shape.open) shape.inner = shape_of(rest, item_schemas(all.possible, prefix));
  }

  Plan plan_;
  std::map<Conjunction, ShapeId> known_;
  std::deque<std::pair<Conjunction, ShapeId>> waiting_;
  std::size_t work_ = 0;
  regex::Budget budget_;
};

}  // namespace

Plan build_plan(const schema::Program& program) {
  Plan plan = Planner(program).take();
  simplify(plan);
  return plan;
}

}  // namespace holdform::compile
