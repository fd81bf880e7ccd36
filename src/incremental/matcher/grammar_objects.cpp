// Builds the alternatives of objects: known names one by one, and one automaton for all other keys.
//
// That automaton runs `propertyNames` and every pattern of `patternProperties` side by side. Its
// label stands for the ValueSet that follows from the patterns that a key matches. With the
// patterns ^a and z$, the key "ab" gets the first subschema, "az" gets both, and "b" gets
// `additionalProperties`.
//
// The automaton may be built twice. While costs are being settled, it is not yet known which values
// are impossible. Before keys are read it is built with `prune`, which leaves out the keys of such
// values, so that the machine refuses them before it gets to the value.
#include <numeric>

#include "matcher/children.hpp"
#include "matcher/grammar.hpp"
#include "matcher/repeat_table.hpp"
#include "matcher/spelling.hpp"

namespace holdform::matcher {
namespace {

/// For when the automaton cannot tell all keys apart.
void defer_key_checks(Alternative& object, std::string_view keyword) {
  object.form->for_each_own([&](const Node& node) {
    if (node.objects || node.unevaluated) defer_check(object, Term::passing(node), keyword);
  });
}

void number_members(Alternative& object, const std::vector<std::string_view>& names) {
  std::vector<std::uint32_t> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](std::uint32_t left, std::uint32_t right) {
    return std::pair(names[left], left) < std::pair(names[right], right);
  });
  std::vector<std::string_view>& literals = object.strings.literals;
  std::vector<Member>& known = object.members.known;
  std::vector<std::uint32_t> first_mentions(names.size(), schema::absent);
  for (const std::uint32_t mention : order) {
    if (!literals.empty() && literals.back() == names[mention]) continue;
    first_mentions[mention] = static_cast<std::uint32_t>(literals.size());
    literals.push_back(names[mention]);
    known.push_back({.hash = hash_text(names[mention])});
  }
  for (const std::string_view name : required_names(*object.form)) {
    const auto index = std::ranges::lower_bound(literals, name) - literals.begin();
    known[static_cast<std::size_t>(index)].required = true;
  }
  std::uint32_t place = 0;
  for (const std::uint32_t index : first_mentions) {
    if (index == schema::absent) continue;
    known[index].order = place++;
    known[index].required_before = object.members.required;
    object.members.required += known[index].required ? 1 : 0;
  }
}

/// Automata that run side by side on a key: first those of `propertyNames`, then the patterns.
struct KeyParts {
  std::vector<automaton::Shared> automata;
  std::size_t name_parts = 0;
  std::vector<std::pair<const regex::Pattern*, automaton::Fit>> patterns;

  [[nodiscard]] bool is_allowed(std::uint64_t accepted) const {
    return name_parts == 0 || (accepted << (automaton::max_parts - name_parts)) != 0;
  }
  [[nodiscard]] regex::Match match(const regex::Pattern& pattern, std::uint64_t accepted) const {
    for (std::size_t index = 0; index < patterns.size(); ++index) {
      if (patterns[index].first->source() != pattern.source()) continue;
      if ((accepted >> (name_parts + index) & 1) == 0) return regex::Match::no;
      if (patterns[index].second == automaton::Fit::exact) return regex::Match::yes;
    }
    return regex::Match::undecided;
  }
};

/// False if `propertyNames` allows nothing but listed names.
bool add_name_parts(Alternative& object, const ValueSet& names, KeyParts& parts) {
  Strings& keys = object.strings;
  for (const Alternative* const name : names.alternatives) {
    if (name->cost == impossible) continue;
    if (!name->deferred.empty()) defer_key_checks(object, "propertyNames");
    if (!name->strings.automaton) continue;
    const automaton::Window window = name->strings.window;
    if (parts.automata.empty()) keys.window = window;
    if (window.min != keys.window.min || window.max != keys.window.max) {
      keys.window = {std::min(window.min, keys.window.min), std::max(window.max, keys.window.max)};
      defer_key_checks(object, "propertyNames");
    }
    keys.cap = name->strings.cap;
    parts.automata.push_back(name->strings.automaton);
  }
  if (parts.automata.empty()) return false;
  if (parts.automata.size() > automaton::max_parts / 2) {
    parts.automata.clear();
    defer_key_checks(object, "propertyNames");
  }
  std::erase_if(parts.automata, [&](const automaton::Shared& part) {
    return parts.automata.size() == 1 && part == automaton::anything();
  });
  parts.name_parts = parts.automata.size();
  return true;
}

}  // namespace

ValueSet* Grammar::key_values(const Alternative& object) {
  Terms terms;
  object.form->for_each_own([&](const Node& node) {
    if (!node.objects || node.objects->property_names.node == nullptr) return;
    const Term term = Term::passing(*node.objects->property_names.node);
    if (!term.is_always()) terms.push_back(term);
  });
  if (terms.empty()) return nullptr;
  // Without this, building the ValueSet could lead back to the object that asks for it.
  static const Node any_string{.types = types::string, .declared = types::string};
  terms.push_back(Term::passing(any_string));
  ValueSet& value_set = value_set_of(std::move(terms));
  build(value_set);
  return &value_set;
}

void Grammar::build_object(Alternative& object) {
  std::vector<std::string_view> names = known_names(*object.form);
  object.members.names = key_values(object);
  if (object.members.names != nullptr) {
    for (const Alternative* const name : object.members.names->alternatives)
      names.insert(names.end(), name->strings.literals.begin(), name->strings.literals.end());
  }
  number_members(object, names);
}

ValueSet& Grammar::make_member_values(Alternative& object, std::size_t index) {
  const std::string_view name = object.strings.literals[index];
  const ValueSet* const names = object.members.names;
  const auto allows_name = [name](const Alternative* allowed) {
    return takes(allowed->strings, name);
  };
  const bool is_allowed = names == nullptr || std::ranges::any_of(names->alternatives, allows_name);
  ValueSet& value_set = value_set_of(is_allowed ? member_terms(*object.form, name) : Terms{Term()});
  Member& member = object.members.known[index];
  member.value_set = &value_set;
  member.key_cost = capped_cost(spelled_size(name) + member_marks);
  if (measure_ && member.required) {
    const std::string key = ",\"" + spelled(name) + "\":";
    member.key_cost =
        capped_cost(std::max(measure_(key), measure_(std::string_view(key).substr(1))));
  }
  return value_set;
}

void Grammar::build_keys(Alternative& object, bool prune) {
  Strings& keys = object.strings;
  std::vector<ValueSet*>& others = object.members.others;
  keys.automaton = nullptr;
  others.clear();
  KeyParts parts;
  if (object.members.names != nullptr && !add_name_parts(object, *object.members.names, parts))
    return;
  for (const regex::Pattern* const pattern : key_patterns(*object.form)) {
    const automaton::Language& language = language_of(*pattern, automaton::Lengths::within);
    const bool has_room = parts.automata.size() < automaton::max_parts;
    if (!has_room || language.fit != automaton::Fit::exact)
      defer_key_checks(object, "patternProperties");
    if (!has_room) break;
    parts.automata.push_back(language.automaton);
    parts.patterns.emplace_back(pattern, language.fit);
  }

  const auto label = [&](std::uint64_t accepted) -> automaton::Label {
    if (!parts.is_allowed(accepted)) return 0;
    Terms terms = other_member_terms(*object.form, [&](const regex::Pattern& pattern) {
      return parts.match(pattern, accepted);
    });
    // Without limits, no key is ruled out for the patterns that it matches or fails.
    if (!has_limits() && std::ranges::any_of(terms, &Term::is_never)) {
      terms = other_member_terms(*object.form,
                                 [](const regex::Pattern&) { return regex::Match::undecided; });
    }
    ValueSet& value_set = value_set_of(std::move(terms));
    if (std::ranges::any_of(value_set.terms, &Term::is_never)) return 0;
    if (prune && cost(value_set) == impossible) return 0;
    if (std::ranges::find(others, &value_set) == others.end()) others.push_back(&value_set);
    return static_cast<automaton::Label>(std::ranges::find(others, &value_set) - others.begin()) +
           1;
  };
  if (!parts.automata.empty()) keys.automaton = automaton::combine(parts.automata, label);
  if (!keys.automaton) {
    if (!parts.automata.empty()) defer_key_checks(object, "patternProperties");
    parts = {};
    others.clear();
    if (label(0) != 0) keys.automaton = automaton::anything();
  }
  if (keys.automaton && keys.automaton->can_finish(keys.automaton->start(), keys.window)) {
    object.ending_cost = automaton_ending_cost(keys);
  } else {
    keys.automaton = nullptr;
    others.clear();
  }
}

void Grammar::prune_keys(Alternative& object) {
  build_keys(object, true);
  object.members.is_pruned = true;
}

}  // namespace holdform::matcher
