#include "compile/constraints.hpp"

#include <algorithm>
#include <array>

#include "compile/rule_words.hpp"
#include "compile/shape_words.hpp"
#include "format/format.hpp"
#include "json/lexical.hpp"
#include "json/writer.hpp"
#include "schema/number_limit.hpp"

namespace holdform::compile {
namespace {

using schema::Check;
using schema::Node;
using std::string;
using Limit = schema::NumberChecks::Limit;
using Constraints = std::vector<Constraint>;

struct Bound {
  Check check;
  std::string_view keyword;
  std::string_view inclusive;
  std::string_view words;
  bool is_lower;
};

constexpr std::array<Bound, 4> bounds = {{
    {Check::minimum, "minimum", "", "At least ", true},
    {Check::exclusive_minimum, "exclusiveMinimum", "minimum", "Greater than ", true},
    {Check::maximum, "maximum", "", "At most ", false},
    {Check::exclusive_maximum, "exclusiveMaximum", "maximum", "Less than ", false},
}};

/// `size_in` gives null for a node that has no such range.
template <typename SizeIn>
schema::Size tightest(const Shape& shape, SizeIn size_in) {
  schema::Size range;
  for (const Node* const node : shape.nodes) {
    if (const schema::Size* const size = size_in(*node)) {
      range.min = std::max(range.min, size->min);
      range.max = std::min(range.max, size->max);
    }
  }
  return range;
}

schema::Size length_of(const Shape& shape) {
  return tightest(shape,
                  [](const Node& node) { return node.strings ? &node.strings->length : nullptr; });
}

schema::Size count_of(const Shape& shape) {
  schema::Size count =
      tightest(shape, [](const Node& node) { return node.arrays ? &node.arrays->count : nullptr; });
  if (shape.kind == Kind::list && shape.inner == none && !shape.open) {
    count.max = std::min(count.max, shape.parts.size());
  }
  return count;
}

void add_size(Constraints& out, schema::Size size, std::string_view min_keyword,
              std::string_view max_keyword, std::string_view unit) {
  const auto add = [&](std::string_view keyword, std::string_view words, std::size_t count) {
    const string digits = std::to_string(count);
    out.push_back(
        {.words = string(words) + digits + " " + string(unit) + (count == 1 ? "." : "s.")});
    if (!keyword.empty()) out.back().forms.push_back({keyword, digits});
    if (keyword == "minItems" && count > 1) out.back().forms.push_back({keyword, "1"});
  };
  if (size.min > 0) add(min_keyword, "At least ", size.min);
  if (size.max != SIZE_MAX) add(max_keyword, "At most ", size.max);
}

void add_string_constraints(Constraints& out, const Shape& shape) {
  add_size(out, length_of(shape), "minLength", "maxLength", "character");
  for (const Node* const node : shape.nodes) {
    if (!node->strings) continue;
    if (const json::Value pattern = node->strings->pattern_origin.value; pattern.is_string()) {
      out.push_back({{{"pattern", json::to_string(pattern)}},
                     "Must match the regular expression " + string(pattern.string()) + " ."});
    }
    if (const json::Value name = node->strings->format_origin.value; name.is_string()) {
      const format::Format* const known = format::find(name.string());
      const string example = known != nullptr ? ", such as " + json::quoted(known->example) : "";
      out.push_back({{{"format", json::to_string(name)}},
                     "In the format " + string(name.string()) + example + ".",
                     false});
    }
  }
}

void add_bound(Constraints& out, const Shape& shape, const Bound& bound) {
  const Limit* best = nullptr;
  for (const Node* const node : shape.nodes) {
    if (!node->numbers) continue;
    for (const Limit& limit : node->numbers->limits) {
      if (limit.check != bound.check) continue;
      if (best == nullptr || (limit.number > best->number) == bound.is_lower) best = &limit;
    }
  }
  if (best == nullptr) return;
  string digits(best->origin.value.digits());
  out.push_back({{{bound.keyword, digits}}, string(bound.words) + digits + "."});
  if (bound.inclusive.empty()) return;
  const auto whole = best->number.to_integer();
  if (shape.types == schema::types::integer && whole && *whole > INT64_MIN && *whole < INT64_MAX) {
    digits = std::to_string(*whole + (bound.is_lower ? 1 : -1));
  }
  out.back().forms.push_back({bound.inclusive, digits});
}

void add_number_constraints(Constraints& out, const Shape& shape) {
  for (const Bound& bound : bounds) add_bound(out, shape, bound);
  for (const Node* const node : shape.nodes) {
    if (!node->numbers) continue;
    for (const Limit& limit : node->numbers->limits) {
      if (limit.check != Check::multiple_of) continue;
      const string digits(limit.origin.value.digits());
      out.push_back({{{"multipleOf", digits}}, "A multiple of " + digits + "."});
    }
  }
}

void add_array_constraints(Constraints& out, const Shape& shape) {
  if (shape.kind != Kind::tuple || shape.inner != none ||
      (!shape.fields.empty() && shape.fields.back().role == Role::rest)) {
    add_size(out, count_of(shape), "minItems", "maxItems", "item");
  }
  for (const Node* const node : shape.nodes) {
    if (!node->arrays) continue;
    if (node->arrays->unique)
      out.push_back({{{"uniqueItems", "true"}}, "No two items may be equal."});
    if (const Node* const wanted = node->arrays->contains.node) {
      const schema::Size matches = node->arrays->matches;
      const string most =
          matches.max != SIZE_MAX ? " and at most " + std::to_string(matches.max) : "";
      out.push_back({.words = "At least " + std::to_string(matches.min) + most +
                              " of the items must " + condition_in_words(*wanted) + "."});
    }
  }
}

void add_object_constraints(Constraints& out, const Shape& shape) {
  const auto count = [](const Node& node) { return node.objects ? &node.objects->count : nullptr; };
  add_size(out, tightest(shape, count), "", "", "field");
  for (const Node* const node : shape.nodes) {
    if (!node->objects) continue;
    for (const auto& dependency : node->objects->dependencies) {
      if (dependency.names.empty()) continue;
      out.push_back({.words = "If " + json::quoted(dependency.trigger) + " is given, also give " +
                              listed(dependency.names) + ".",
                     .is_limit = false});
    }
    for (const auto& patterned : node->objects->patterned) {
      out.push_back({.words = "A key that matches " + string(patterned.pattern->source()) +
                              " has a value that must " + condition_in_words(*patterned.node) +
                              "."});
    }
    const Node* const other = node->objects->additional.node;
    if (!node->objects->patterned.empty() && other != nullptr && other->is_false()) {
      out.push_back({.words = "No other keys are allowed."});
    }
    if (const Node* const names = node->objects->property_names.node;
        names != nullptr && shape.kind != Kind::map) {
      out.push_back(
          {.words = "Every key must " + condition_in_words(*names) + ".", .is_limit = false});
    }
  }
}

void add_conditions(Constraints& out, const schema::InPlace& in_place) {
  const auto add = [&](string words) {
    if (!words.empty()) out.push_back({.words = std::move(words), .is_limit = false});
  };
  add(negation_in_words(in_place));
  add(outcomes_in_words(in_place));
  for (const auto& dependent : in_place.dependents) {
    add("If " + json::quoted(dependent.trigger) + " is given, it must " +
        condition_in_words(*dependent.node) + ".");
  }
  for (const schema::RuleCheck& rule : in_place.rules) add(rule_in_words(rule.origin.value));
}

bool keeps_checks(const Node& node, json::Value value, regex::Budget& budget) {
  if (value.is_number() && node.numbers) {
    const json::Number number(value.digits());
    return std::ranges::all_of(node.numbers->limits, [&](const Limit& limit) {
      return schema::keeps_limit(number, limit).value_or(false);
    });
  }
  if (!value.is_string() || !node.strings) return true;
  const schema::StringChecks& checks = *node.strings;
  return (checks.pattern == nullptr ||
          checks.pattern->search(value.string(), budget) == regex::Match::yes) &&
         (checks.format == nullptr || checks.format->accepts(value.string()));
}

}  // namespace

string negation_in_words(const schema::InPlace& in_place) {
  const Node* const negated = in_place.negated.node;
  return negated != nullptr ? "Must not " + condition_in_words(*negated) + "." : "";
}

string outcomes_in_words(const schema::InPlace& in_place) {
  string words;
  for (const Node* const outcome : {in_place.then, in_place.otherwise}) {
    if (in_place.condition == nullptr || outcome == nullptr) continue;
    append_sentence(words, (outcome == in_place.then ? "If it does " : "If it does not ") +
                               condition_in_words(*in_place.condition) + ", it must " +
                               condition_in_words(*outcome) + ".");
  }
  return words;
}

Constraints constraints_of(const Shape& shape) {
  Constraints all;
  if (shape.types == schema::types::string) add_string_constraints(all, shape);
  if ((shape.types & ~schema::types::number) == 0) add_number_constraints(all, shape);
  if (shape.types == schema::types::array) add_array_constraints(all, shape);
  if (shape.types == schema::types::object) add_object_constraints(all, shape);
  for (const Node* const node : shape.own) {
    if (node->in_place) add_conditions(all, *node->in_place);
  }
  for (const schema::Union* const loose : shape.loose)
    all.push_back({.words = union_in_words(*loose), .is_limit = false});
  return all;
}

bool keeps_constraints(const Shape& shape, json::Value value, regex::Budget& budget) {
  if (value.is_string() || value.is_array()) {
    const schema::Size size = value.is_string() ? length_of(shape) : count_of(shape);
    const std::size_t actual = value.is_string() ? json::string_length(value) : value.size();
    if (actual < size.min || actual > size.max) return false;
  }
  return std::ranges::all_of(shape.nodes,
                             [&](const Node* node) { return keeps_checks(*node, value, budget); });
}

}  // namespace holdform::compile
