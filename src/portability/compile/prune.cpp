// The last resort: a subtree becomes JSON inside a string.
#include <algorithm>
#include <tuple>

#include "compile/adapt.hpp"

namespace holdform::compile {
namespace {

/// Shapes of any kind, one inside the other. Each takes up to four levels of JSON to print.
constexpr std::size_t longest_chain = 80;
constexpr std::uint64_t countless = std::uint64_t{1} << 40;

bool has_parts(const Shape& shape) {
  return !shape.fields.empty() || !shape.parts.empty() || shape.inner != none;
}

/// The objects that are written for the shape itself, one inside the other.
std::size_t object_levels(const Shape& shape) {
  if (shape.kind == Kind::object && !shape.fields.empty() &&
      shape.fields.back().role == Role::rest) {
    return 2;
  }
  const bool is_object = shape.kind == Kind::object || shape.kind == Kind::tuple;
  return is_object || shape.kind == Kind::map || shape.kind == Kind::box ? 1 : 0;
}

std::size_t properties_in(const Shape& shape) {
  if (shape.kind == Kind::map) return 2;
  if (shape.kind == Kind::box) return 1;
  return shape.fields.size() + (object_levels(shape) == 2 ? 2 : 0);
}

std::size_t parts_in(const Shape& shape) {
  return shape.fields.size() + shape.parts.size() + (shape.inner != none ? 1 : 0);
}

struct Placement {
  /// Along the longest way from the root.
  std::size_t levels_above = 0;
  std::size_t chain = 0;
  /// How often it is printed.
  std::uint64_t copies = 0;
};

std::vector<Placement> cut_too_deep(Plan& plan, const Allowance& allowance) {
  const Order order(plan);
  std::vector<Placement> placements(plan.shapes.size());
  placements[plan.root].copies = 1;
  for (const ShapeId id : order.shapes()) {
    Shape& shape = plan[id];
    Placement& own = placements[id];
    if (own.copies == 0) continue;
    if (allowance.references && shape.kind != Kind::choice) own.copies = 1;
    const std::size_t levels = own.levels_above + object_levels(shape);
    const bool is_long =
        own.chain > longest_chain && has_parts(shape) && shape.kind != Kind::choice;
    if (levels > allowance.depth || is_long) shape = as_text(shape, "it is nested too deeply");
    const auto pass_on = [&](ShapeId part, std::size_t above) {
      if (order.closes_cycle(id, part)) return;
      Placement& next = placements[part];
      next = {std::max(next.levels_above, above), std::max(next.chain, own.chain + 1),
              std::min(next.copies + own.copies, countless)};
    };
    for (const Field& field : shape.fields) {
      pass_on(field.shape, field.role == Role::rest ? levels : own.levels_above + 1);
    }
    for (const ShapeId part : shape.parts) pass_on(part, levels);
    if (shape.inner != none) pass_on(shape.inner, levels);
  }
  return placements;
}

}  // namespace

// The cut is made at a value, and not at the choice that offers it, which keeps a null a null.
void cut_cycles(Plan& plan) {
  const Order order(plan);
  std::map<ShapeId, ShapeId> texts;
  const auto text_for = [&](ShapeId id) {
    if (!has_parts(plan[id])) return id;
    const auto [entry, is_new] = texts.emplace(id, none);
    if (is_new) entry->second = plan.add(as_text(plan[id], "it is recursive"));
    return entry->second;
  };
  const auto is_value = [&](ShapeId branch) { return plan[branch].types != schema::types::null; };
  const auto cut = [&](ShapeId id) {
    if (plan[id].kind != Kind::choice || std::ranges::count_if(plan[id].parts, is_value) > 1) {
      return text_for(id);
    }
    Shape nullable = plan[id];
    for (ShapeId& branch : nullable.parts) branch = text_for(branch);
    return plan.add(std::move(nullable));
  };
  for (const ShapeId id : order.shapes()) {
    for_each_part(plan[id], [&](ShapeId& part) {
      if (order.closes_cycle(id, part)) part = cut(part);
    });
  }
}

// The deepest shapes go first, and among those the largest, so that the fewest are lost.
void prune(Plan& plan, const Allowance& allowance) {
  const std::vector<Placement> placements = cut_too_deep(plan, allowance);
  std::vector<ShapeId> candidates = plan.nearest_first();
  const auto copies = [&](ShapeId id) {
    return std::clamp<std::uint64_t>(placements[id].copies, 1, std::uint64_t{allowance.size} + 1);
  };
  std::uint64_t properties = 0;
  std::uint64_t size = 0;
  for (const ShapeId id : candidates) {
    properties += copies(id) * properties_in(plan[id]);
    size += copies(id) * parts_in(plan[id]);
  }
  const auto rank = [&](ShapeId id) {
    // One that is too large by itself cannot be saved by cutting others.
    const bool is_oversized = properties_in(plan[id]) > allowance.properties;
    return std::tuple(is_oversized, placements[id].chain, copies(id) * parts_in(plan[id]));
  };
  std::ranges::stable_sort(candidates, [&](ShapeId a, ShapeId b) { return rank(a) > rank(b); });
  for (const ShapeId id : candidates) {
    const bool too_large = size > allowance.size;
    if (properties <= allowance.properties && !too_large) return;
    Shape& shape = plan[id];
    if (!has_parts(shape) || shape.kind == Kind::box || (!too_large && properties_in(shape) == 0)) {
      continue;
    }
    properties -= copies(id) * properties_in(shape);
    size -= copies(id) * parts_in(shape);
    shape = as_text(shape, "the schema would be too large");
  }
}

}  // namespace holdform::compile
