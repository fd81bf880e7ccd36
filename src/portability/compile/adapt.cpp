#include "compile/adapt.hpp"

#include <algorithm>
#include <set>

#include "regex/pattern.hpp"
#include "text/ascii.hpp"

namespace holdform::compile {
namespace {

/// Far beyond what a model follows, and within what a JSON parser reads.
constexpr std::size_t deepest_objects = 32;
constexpr std::size_t most_subschemas = 20'000;

bool holds_open_objects(const dialect::Dialect& dialect) {
  return !dialect.rules.closed_objects && takes(dialect, "additionalProperties");
}

/// Where the dialect enforces nothing, a keyword that it ignores serves as well as any.
bool honours(const dialect::Dialect& dialect, std::string_view keyword) {
  return dialect.support(keyword) <= dialect.support("type");
}

void add_rest_field(Shape& shape, const std::string& wanted) {
  const std::string name = unused_name(wanted, [&](const std::string& candidate) {
    return std::ranges::any_of(shape.fields,
                               [&](const Field& field) { return field.written == candidate; });
  });
  shape.fields.push_back(
      {.name = name, .written = name, .shape = shape.inner, .required = true, .role = Role::rest});
  shape.inner = none;
}

void adapt_object(Plan& plan, ShapeId id, const dialect::Dialect& dialect) {
  Shape& shape = plan[id];
  const bool is_bare = shape.fields.empty() && shape.inner == none;
  if (holds_open_objects(dialect)) {
    shape.open &= shape.inner == none && (is_bare || !dialect.rules.closes_objects);
    if (is_bare && !dialect.rules.empty_objects) shape = as_text(shape, "it has no properties");
    return;
  }
  const Shape* const values = shape.inner != none ? &plan[shape.inner] : nullptr;
  const bool any_values = values == nullptr
                              ? shape.open
                              : values->types == schema::types::all && values->kind != Kind::choice;
  if (shape.fields.empty() && any_values) {
    shape = as_text(shape, "it is a free-form object");
  } else if (is_bare && !dialect.rules.empty_objects && id != plan.root) {
    shape = as_text(shape, "it has no properties");
  } else if (values == nullptr) {
    if (shape.open) shape.rewrites.push_back({"closed", "only the declared fields can be written"});
  } else if (shape.fields.empty()) {
    shape.kind = Kind::map;
    shape.rewrites.push_back({"map", "the map is written as a list of keys and values"});
  } else {
    add_rest_field(shape, "additional_properties");
    shape.rewrites.push_back(
        {"map", "undeclared fields are written as a list of keys and values, in \"" +
                    shape.fields.back().written + "\""});
  }
  shape.open = false;
}

void adapt_tuple(Shape& shape, const dialect::Dialect& dialect) {
  if (honours(dialect, "prefixItems") && !shape.fields.empty() &&
      !(shape.inner == none ? dialect.rules.arrays_need_items : dialect.rules.items_hide_prefix)) {
    shape.kind = Kind::list;
    for (const Field& field : shape.fields) shape.parts.push_back(field.shape);
    shape.fields.clear();
  } else if (shape.fields.empty()) {
    shape = as_text(shape, "it can only be empty");
  } else {
    if (shape.inner != none) add_rest_field(shape, "more_items");
    shape.open = false;
    shape.rewrites.push_back(
        {"tuple", "the tuple is written as an object with a field for each item"});
  }
}

void adapt_kinds(Plan& plan, const dialect::Dialect& dialect) {
  const bool holds_any = dialect.rules.typed_by.empty() && holds_open_objects(dialect);
  for (const ShapeId id : plan.nearest_first()) {
    Shape& shape = plan[id];
    if (shape.kind == Kind::object) {
      adapt_object(plan, id, dialect);
    } else if (shape.kind == Kind::tuple) {
      adapt_tuple(shape, dialect);
    } else if (shape.kind == Kind::list && shape.inner == none) {
      shape = as_text(shape, "it can only be empty");
    } else if (shape.kind == Kind::any && shape.choices) {
      shape = as_text(shape, "its choices are objects or arrays");
    } else if (shape.kind == Kind::any && !holds_any) {
      shape = as_text(shape, "it is a free-form value");
    } else if (shape.kind == Kind::choice && !takes(dialect, "anyOf")) {
      shape = as_text(shape, "the dialect has no unions");
    }
  }
}

void wrap_root(Plan& plan, const schema::Program& program, const dialect::Rules& rules) {
  const Shape& root = plan[plan.root];
  const bool is_object = root.kind != Kind::choice && root.written_types() == schema::types::object;
  const bool is_forbidden = root.kind == Kind::choice
                                ? dialect::contains(rules.root_forbids, "anyOf")
                                : root.choices && dialect::contains(rules.root_forbids, "enum");
  if (is_object || !(rules.root_object || is_forbidden)) return;
  const std::string name = unused_name(
      "value", [&](const std::string& taken) { return program.declares_at_root(taken); });
  plan.root = add_box(plan, plan.root, name);
  plan[plan.root].rewrites.push_back(
      {"wrapped", "the root must be an object, so the value is its field \"" + name + "\""});
}

void rename_root_fields(Shape& root, const std::string& pattern_text) {
  constexpr std::size_t longest_stem = 48;
  if (pattern_text.empty()) return;
  const regex::Pattern pattern(pattern_text);
  std::set<std::string> taken;
  for (const Field& field : root.fields) taken.insert(field.written);
  for (Field& field : root.fields) {
    regex::Budget budget;
    if (pattern.search(field.written, budget) == regex::Match::yes) continue;
    std::string stem = field.written.empty() ? "_" : field.written.substr(0, longest_stem);
    std::ranges::replace_if(
        stem, [](char c) { return !text::is_alnum(c); }, '_');
    if (taken.contains(stem)) stem += "_" + std::to_string(taken.size());
    const std::string name =
        unused_name(stem, [&](const auto& other) { return taken.contains(other); });
    root.rewrites.push_back({"renamed", "\"" + field.written + "\" is written \"" + name + "\""});
    field.written = *taken.insert(name).first;
  }
}

}  // namespace

Allowance::Allowance(const dialect::Dialect& dialect)
    : references(honours(dialect, "$ref") && takes(dialect, "$defs")),
      recursion(references && dialect.rules.recursion != dialect::Recursion::none),
      depth(std::min(dialect.rules.max_depth, deepest_objects)),
      size(most_subschemas),
      properties(std::min(dialect.rules.max_properties, most_subschemas)),
      optional(dialect.rules.all_required ? 0 : dialect.rules.max_optional),
      unions(takes(dialect, "anyOf") ? dialect.rules.max_unions : 0) {}

bool takes(const dialect::Dialect& dialect, std::string_view keyword) {
  return dialect.support(keyword) != dialect::Support::rejected;
}

Shape as_text(const Shape& shape, std::string_view reason) {
  Shape text{.kind = Kind::text,
             .types = shape.types,
             .choices = shape.choices,
             .nodes = shape.nodes,
             .own = shape.own,
             .loose = shape.loose,
             .notes = shape.notes,
             .origin = shape.origin};
  if (shape.kind == Kind::any) text.rewrites = shape.rewrites;
  text.rewrites.push_back(
      {"json_string", "written as JSON inside a string: " + std::string(reason)});
  return text;
}

ShapeId add_box(Plan& plan, ShapeId inner, std::string name) {
  return plan.add({.kind = Kind::box,
                   .types = plan[inner].types,
                   .inner = inner,
                   .name = std::move(name),
                   .origin = plan[inner].origin});
}

Plan adapt(Plan plan, const schema::Program& program, const dialect::Dialect& dialect,
           const Allowance& allowance, const Options& options) {
  if (options.with_source) let_root_be_null(plan);
  adapt_kinds(plan, dialect);
  if (!allowance.recursion) cut_cycles(plan);
  if (options.flatten > 0)
    flatten(plan, options.flatten, std::min(allowance.properties, allowance.size) / 2);
  wrap_root(plan, program, dialect.rules);
  prune(plan, allowance);
  // Pruning may have left a string for a root.
  wrap_root(plan, program, dialect.rules);
  rename_root_fields(plan[plan.root], dialect.rules.root_property_names);
  settle_presence(plan, dialect.rules, allowance, options.with_source);
  index_shapes(plan);
  separate_branches(plan);
  index_shapes(plan);
  return plan;
}

}  // namespace holdform::compile
