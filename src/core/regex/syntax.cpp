#include "regex/syntax.hpp"

#include <algorithm>

namespace holdform::regex {
namespace {

Width saturated(std::uint64_t min, std::uint64_t max) {
  return {std::min<std::uint64_t>(min, unbounded), std::min<std::uint64_t>(max, unbounded)};
}

bool always_passes(const Node& node, Kind anchor) {
  const auto passes = [anchor](const Node& child) { return always_passes(child, anchor); };
  switch (node.kind) {
    case Kind::sequence:
    case Kind::capture: return std::any_of(node.children.begin(), node.children.end(), passes);
    case Kind::alternation: return std::all_of(node.children.begin(), node.children.end(), passes);
    case Kind::repeat: return node.min > 0 && passes(node.children.front());
    default: return node.kind == anchor;
  }
}

}  // namespace

Width width_of(const Node& node) {
  Width total;
  switch (node.kind) {
    case Kind::set: return {1, 1};
    case Kind::back_reference: return {0, unbounded};
    case Kind::repeat:
      total = width_of(node.children.front());
      return saturated(total.min * node.min, total.max * node.max);
    case Kind::sequence:
    case Kind::capture:
      for (const Node& child : node.children) {
        const Width part = width_of(child);
        total = saturated(total.min + part.min, total.max + part.max);
      }
      return total;
    case Kind::alternation:
      total.min = unbounded;
      for (const Node& child : node.children) {
        const Width part = width_of(child);
        total = {std::min(total.min, part.min), std::max(total.max, part.max)};
      }
      return total;
    default: return total;
  }
}

bool is_anchored(const Node& root) {
  return always_passes(root, Kind::text_start);
}

Lengths subject_lengths(const Node& root) {
  const Width width = width_of(root);
  Lengths lengths{static_cast<std::size_t>(width.min), std::nullopt};
  if (width.max < unbounded && is_anchored(root) && always_passes(root, Kind::text_end)) {
    lengths.max = static_cast<std::size_t>(width.max);
  }
  return lengths;
}

bool is_regular(const Node& node) {
  switch (node.kind) {
    case Kind::set: return node.set.is_plain();
    case Kind::look_ahead:
    case Kind::look_behind:
    case Kind::word_boundary:
    case Kind::back_reference: return false;
    default: return std::all_of(node.children.begin(), node.children.end(), is_regular);
  }
}

bool has_kind(const Node& node, Kind kind) {
  return node.kind == kind ||
         std::any_of(node.children.begin(), node.children.end(),
                     [kind](const Node& child) { return has_kind(child, kind); });
}

}  // namespace holdform::regex
