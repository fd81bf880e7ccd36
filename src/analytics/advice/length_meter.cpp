#include "advice/length_meter.hpp"

#include <utility>

#include "advice/outline.hpp"
#include "json/lexical.hpp"
#include "json/pointer.hpp"
#include "regex/length.hpp"
#include "schema/member_schemas.hpp"

namespace holdform::advice {
namespace {

using schema::Node;

/// A higher cap, such as 2^53 - 1, is a way of writing "none".
constexpr std::size_t highest_cap = json::max_bytes;

Cap size_cap(Cap cap, Cap::Kind kind, const schema::Size& size) {
  cap.kind = kind;
  cap.limit = size.max;
  cap.raisable = cap.raisable && size.min < size.max;
  return cap;
}

Cap pattern_cap(Cap cap, const schema::StringChecks& strings, const regex::Lengths& lengths) {
  cap.kind = Cap::Kind::pattern;
  cap.limit = lengths.max;
  cap.raisable = false;
  cap.pattern = strings.pattern->source();
  if (strings.length.min_origin.value.is_number()) cap.min_length = strings.length.min;
  if (strings.length.max_origin.value.is_number()) cap.max_length = strings.length.max;
  return cap;
}

void count_if_within(Cap& cap, json::Value value) {
  if (cap.kind == Cap::Kind::max_items ? !value.is_array() : !value.is_string()) return;
  const std::size_t length = value.is_array() ? value.size() : json::string_length(value);
  if (length <= cap.limit) cap.count(length);
}

}  // namespace

LengthMeter::LengthMeter(Schema schema)
    : schema_(std::move(schema)), stations_(schema_.program().nodes().size()) {
  const std::vector<Reached> reached = outline(schema_.program());
  const json::Locator locator(schema_.source());
  std::vector<std::size_t> pending;
  for (std::size_t index = 0; index < reached.size(); ++index) {
    const Node& node = *reached[index].node;
    if (!node.strings && !node.arrays) continue;
    Cap place{.field = reached[index].field, .raisable = !reached[index].two_edged};
    if (locator.contains(node.source)) place.pointer = locator.pointer(node.source);
    add_caps(node, place);
    if (!stations_[node.index].caps.empty()) pending.push_back(index);
  }
  while (!pending.empty()) {
    const Reached& next = reached[pending.back()];
    pending.pop_back();
    if (std::exchange(stations_[next.node->index].leads_to_cap, true)) continue;
    pending.insert(pending.end(), next.parents.begin(), next.parents.end());
  }
}

void LengthMeter::add_caps(const Node& node, const Cap& place) {
  const auto add = [&](Cap cap, const schema::Origin& origin) {
    by_limit_[origin.value.node()] = caps_.size();
    stations_[node.index].caps.push_back(caps_.size());
    caps_.push_back(std::move(cap));
  };
  if (node.arrays && node.arrays->count.max < highest_cap) {
    add(size_cap(place, Cap::Kind::max_items, node.arrays->count), node.arrays->count.max_origin);
  }
  if (!node.strings) return;
  const schema::StringChecks& strings = *node.strings;
  if (strings.length.max < highest_cap) {
    add(size_cap(place, Cap::Kind::max_length, strings.length), strings.length.max_origin);
  }
  if (strings.pattern == nullptr) return;
  if (const auto separated = regex::separate_length(strings.pattern->source())) {
    add(pattern_cap(place, strings, separated->lengths), strings.pattern_origin);
  }
}

std::optional<std::size_t> LengthMeter::find(json::Value limit) const {
  const auto found = by_limit_.find(limit.node());
  return found == by_limit_.end() ? std::nullopt : std::optional(found->second);
}

void LengthMeter::count_passing(json::Value value, std::vector<Cap>& caps) {
  ++visit_;
  push(&schema_.program().root());
  walk(value, 0, caps);
}

void LengthMeter::push(const Node* node) {
  if (node == nullptr) return;
  Station& station = stations_[node->index];
  if (station.leads_to_cap && std::exchange(station.visit, visit_) != visit_)
    stack_.push_back(node);
}

void LengthMeter::push_in_place(const schema::InPlace& in_place, json::Value value) {
  for (const Node* const node : in_place.all) push(node);
  for (const schema::Union& alternatives : in_place.unions) {
    const auto& discriminator = alternatives.discriminator;
    const auto tag = discriminator ? value.find(discriminator->key.string()) : std::nullopt;
    const std::uint32_t index = tag ? discriminator->tags.find(*tag) : schema::absent;
    for (const Node* const branch :
         index == schema::absent ? alternatives.branches : discriminator->tagged[index]) {
      push(branch);
    }
  }
  for (const auto& dependent : in_place.dependents) {
    if (value.find(dependent.trigger)) push(dependent.node);
  }
  push(in_place.then);
  push(in_place.otherwise);
  push(in_place.dynamic_default);
}

void LengthMeter::push_for_member(const schema::ObjectChecks& object, std::string_view name) {
  const auto match = [&](const regex::Pattern& pattern) {
    regex::Budget budget{0};  // The allowance for the name's length is enough for an honest one.
    return pattern.search(name, budget);
  };
  schema::for_each_member_schema(object, object.names.find(name), match,
                                 [&](const Node& node, const char* /*keyword*/) { push(&node); });
}

void LengthMeter::walk(json::Value value, std::size_t first, std::vector<Cap>& caps) {
  if (stack_.size() == first) return;
  for (std::size_t at = first; at < stack_.size(); ++at) {
    const Node& node = *stack_[at];
    if (node.in_place) push_in_place(*node.in_place, value);
    for (const std::size_t cap : stations_[node.index].caps) count_if_within(caps[cap], value);
  }
  if (value.is_container()) walk_children(value, first, caps);
  stack_.resize(first);
}

void LengthMeter::walk_children(json::Value value, std::size_t first, std::vector<Cap>& caps) {
  const std::size_t end = stack_.size();
  for (const json::Member member : value.members()) {
    ++visit_;
    for (std::size_t at = first; at < end; ++at) {
      if (stack_[at]->objects) push_for_member(*stack_[at]->objects, member.name());
    }
    walk(member.value, end, caps);
  }
  std::size_t index = 0;
  for (const json::Value item : value.items()) {
    ++visit_;
    for (std::size_t at = first; at < end; ++at) {
      const schema::ArrayChecks* const array = stack_[at]->arrays.get();
      if (array == nullptr) continue;
      push(index < array->prefix.size() ? array->prefix[index] : array->rest.node);
    }
    walk(item, end, caps);
    ++index;
  }
}

}  // namespace holdform::advice
