// Finds the subschemas that no value can pass. For each subschema and each type, one condition of
// an AndOrGraph says "a value of this type might pass". It fails if the subschema's own keywords
// contradict each other, and otherwise needs the conditions of the parts that such a value must
// pass. An object that requires a member with a minimum of 5 and a maximum of 3 is thus empty, and
// so is one that requires itself.
//
// Whatever is not understood adds no need, so a subschema whose conditions all fail is truly empty.

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "dialect/and_or_graph.hpp"
#include "json/pointer.hpp"
#include "lint/advice.hpp"
#include "schema/program.hpp"
#include "schema/sources.hpp"

namespace holdform::lint {

namespace {

using schema::Check;
using schema::Node;
using schema::Types;
namespace types = schema::types;

constexpr std::size_t type_count = std::popcount(unsigned{types::all});
/// The members of one `allOf` that are compared with one another.
constexpr std::size_t max_parts = 8;
/// Names of one member that are looked up in another, which many subschemas may share.
constexpr std::size_t max_names = 64;

/// A node and the subschemas that must hold with it.
using Parts = std::vector<const Node*>;

/// The types that a contradiction rules out, and the last such contradiction in words.
struct Contradictions {
  Types excluded = 0;
  std::string reason;

  void add(Types ruled_out, std::string why) {
    excluded |= ruled_out;
    reason = std::move(why);
  }
};

struct Range {
  std::size_t min = 0;
  std::size_t max = SIZE_MAX;

  void narrow(std::size_t least, std::size_t most) {
    min = std::max(min, least);
    max = std::min(max, most);
  }
};

void compare_sizes(const Parts& parts, Contradictions& found) {
  Range length;
  Range items;
  Range members;
  for (const Node* const part : parts) {
    if (part->strings) length.narrow(part->strings->length.min, part->strings->length.max);
    if (part->strings && part->strings->pattern != nullptr) {
      const regex::Lengths matched = part->strings->pattern->lengths();
      length.narrow(matched.min, matched.max.value_or(SIZE_MAX));
    }
    if (part->arrays) items.narrow(part->arrays->count.min, part->arrays->count.max);
    if (part->objects) {
      members.narrow(std::max(part->objects->count.min, part->objects->required),
                     part->objects->count.max);
    }
  }
  const auto compare = [&](Range range, Types type, const char* unit) {
    if (range.min <= range.max) return;
    found.add(type, "it needs at least " + std::to_string(range.min) + " " + unit +
                        " and at most " + std::to_string(range.max));
  };
  compare(length, types::string, "characters");
  compare(items, types::array, "items");
  compare(members, types::object, "properties");
}

void compare_bounds(const Parts& parts, Contradictions& found) {
  using Limit = schema::NumberChecks::Limit;
  std::vector<const Limit*> lower;
  std::vector<const Limit*> upper;
  for (const Node* const part : parts) {
    if (!part->numbers) continue;
    for (const Limit& limit : part->numbers->limits) {
      if (limit.check == Check::multiple_of) continue;
      const bool is_lower =
          limit.check == Check::minimum || limit.check == Check::exclusive_minimum;
      (is_lower ? lower : upper).push_back(&limit);
    }
  }
  for (const Limit* const low : lower) {
    for (const Limit* const high : upper) {
      const bool open_below = low->check == Check::exclusive_minimum;
      const bool open_above = high->check == Check::exclusive_maximum;
      const std::int64_t least = low->number.to_integer().value_or(INT64_MAX);
      if (low->number > high->number ||
          (low->number == high->number && (open_below || open_above))) {
        found.add(types::number, "no number lies between its bounds");
      } else if (open_below && open_above && least < INT64_MAX &&
                 high->number.to_integer() == least + 1) {
        found.add(types::integer, "no integer lies between its bounds");
      }
    }
  }
}

void compare_names(const Node& closed, const Node& asking, Contradictions& found) {
  if (!closed.objects || !asking.objects) return;
  const schema::ObjectChecks& allowed = *closed.objects;
  const Node* const extra = allowed.additional.node;
  if (extra == nullptr || !extra->is_false() || !allowed.patterned.empty()) return;
  const auto& properties = asking.objects->properties;
  for (std::size_t index = 0; index < std::min(properties.size(), max_names); ++index) {
    if (!properties[index].required) continue;
    const std::uint32_t place = allowed.names.find(properties[index].name.string());
    if (place != schema::absent && allowed.properties[place].node != nullptr) continue;
    found.add(types::object, schema::cite(properties[index].name) +
                                 R"( is required, but "additionalProperties" forbids it)");
  }
}

void compare_constant(const Node& node, Contradictions& found) {
  if (node.enumerations.size() < 2) return;
  const json::Value constant = node.enumerations[0].choices.values().front();
  if (node.enumerations[1].choices.find(constant) != schema::absent) return;
  found.add(types::all, R"(its "const" is not in its "enum")");
}

Contradictions contradictions(const Node& node) {
  Parts parts{&node};
  if (node.in_place) {
    const Parts& all = node.in_place->all;
    std::copy_n(all.begin(), std::min(all.size(), max_parts), std::back_inserter(parts));
  }
  Contradictions found;
  compare_constant(node, found);
  compare_sizes(parts, found);
  compare_bounds(parts, found);
  for (const Node* const closed : parts) {
    for (const Node* const asking : parts) compare_names(*closed, *asking, found);
  }
  return found;
}

/// `false`, or `{"not": {}}`: empty on purpose.
bool forbids_all(const Node& node) {
  const Node* const negated = node.in_place ? node.in_place->negated.node : nullptr;
  return node.is_false() || (negated != nullptr && negated->unchecked == types::all);
}

/// The subschemas of the members or items that every value of `type` must have.
Parts needed_within(const Node& node, Types type) {
  Parts needed;
  if (type == types::object && node.objects) {
    for (const auto& property : node.objects->properties) {
      if (property.required && property.node != nullptr) needed.push_back(property.node);
    }
  } else if (type == types::array && node.arrays) {
    const schema::ArrayChecks& array = *node.arrays;
    std::copy_n(array.prefix.begin(), std::min(array.prefix.size(), array.count.min),
                std::back_inserter(needed));
    if (array.count.min > array.prefix.size() && array.rest.node != nullptr) {
      needed.push_back(array.rest.node);
    }
  }
  return needed;
}

class Emptiness {
 public:
  explicit Emptiness(const schema::Program& program) {
    for (std::size_t index = 0; index < program.nodes().size(); ++index) {
      const std::size_t any = graph_.add_any();
      for (std::size_t bit = 0; bit < type_count; ++bit) graph_.connect(graph_.add_all(), any);
    }
    never_ = graph_.add_any();
    for (const Node& node : program.nodes()) {
      const Types possible = forbids_all(node) ? 0 : node.types & ~contradictions(node).excluded;
      for (std::size_t bit = 0; bit < type_count; ++bit) connect_needs(node, bit, possible);
    }
    holds_ = std::move(graph_).solve();
  }

  [[nodiscard]] bool is_empty(const Node& node) const { return !holds_[condition(node)]; }

  /// Whether the node is empty by mistake, and not through another that is.
  [[nodiscard]] bool is_origin(const Node& node) const {
    const auto is_mistake = [&](const Node* one) { return is_empty(*one) && !forbids_all(*one); };
    const auto has_mistake = [&](const Parts& parts) {
      return std::any_of(parts.begin(), parts.end(), is_mistake);
    };
    if (!is_mistake(&node) || has_mistake(needed_within(node, types::object)) ||
        has_mistake(needed_within(node, types::array))) {
      return false;
    }
    if (!node.in_place) return true;
    const auto& unions = node.in_place->unions;
    return !has_mistake(node.in_place->all) &&
           std::none_of(unions.begin(), unions.end(),
                        [&](const schema::Union& one) { return has_mistake(one.branches); });
  }

 private:
  static std::size_t condition(const Node& node) { return node.index * (type_count + 1); }
  static std::size_t condition(const Node& node, std::size_t bit) {
    return condition(node) + 1 + bit;
  }

  void connect_needs(const Node& node, std::size_t bit, Types possible) {
    const auto type = static_cast<Types>(1U << bit);
    const std::size_t own = condition(node, bit);
    if ((possible & type) == 0) {
      graph_.connect(never_, own);
      return;
    }
    for (const Node* const inner : needed_within(node, type))
      graph_.connect(condition(*inner), own);
    if (!node.in_place) return;
    for (const Node* const part : node.in_place->all) graph_.connect(condition(*part, bit), own);
    for (const schema::Union& choices : node.in_place->unions) {
      const std::size_t any = graph_.add_any();
      for (const Node* const branch : choices.branches)
        graph_.connect(condition(*branch, bit), any);
      graph_.connect(any, own);
    }
  }

  dialect::AndOrGraph graph_;
  std::size_t never_ = 0;
  std::vector<bool> holds_;
};

std::string why_empty(const Node& node) {
  if (node.types == 0) return "its types and values exclude one another";
  Contradictions found = contradictions(node);
  if ((found.excluded & node.types) != 0) return std::move(found.reason);
  return "it requires something that it forbids, or that never ends";
}

}  // namespace

void advise_on_emptiness(const Schema& schema, const Sites& sites, Findings& findings) {
  const schema::Program& program = schema.program();
  const Emptiness emptiness(program);
  std::unordered_map<std::uint32_t, json::Value> by_offset;
  for (const Site& site : sites) by_offset.emplace(site.value.span().begin, site.value);
  const json::Locator in_this_file(program.source());
  const auto report = [&](json::Value where, const std::string& reason) {
    findings.add(Level::advice, "unsatisfiable", where, "no value can satisfy this: " + reason,
                 "Loosen one of the constraints");
  };
  bool explained = false;
  for (const Node& node : program.nodes()) {
    if (!emptiness.is_origin(node) || !in_this_file.contains(node.source)) continue;
    const auto place = by_offset.find(node.source.span().begin);
    if (place == by_offset.end()) continue;
    report(place->second, why_empty(node));
    explained = true;
  }
  if (!explained && emptiness.is_empty(program.root())) {
    report(sites.front().value, "it requires something that it forbids, or that never ends");
  }
}

}  // namespace holdform::lint
