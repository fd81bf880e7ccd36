#include "matcher/children.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_set>
#include "schema/member_schemas.hpp"

namespace holdform::matcher {
namespace {

using regex::Match;

const Node* unevaluated_members(const Node& node) {
  return node.unevaluated ? node.unevaluated->properties.node : nullptr;
}

const Node* unevaluated_items(const Node& node) {
  return node.unevaluated ? node.unevaluated->items.node : nullptr;
}

bool contains_evaluates(const Node& node) {
  return node.arrays && node.arrays->contains.node != nullptr && node.arrays->contains_evaluates;
}

/// Calls `visit` for each set of object keywords that has a say in the form.
template <typename Visit>
void for_each_object_checks(const Form& form, Visit visit) {
  form.for_each_own([&](const Node& node) {
    if (node.objects) visit(*node.objects);
    if (unevaluated_members(node) == nullptr) return;
    for (const Node* const part : evaluators_of(node).nodes) {
      if (part != &node && part->objects) visit(*part->objects);
    }
  });
}

/// Adds what `checks` demand of a member, and tells whether they may evaluate it.
template <typename Matches>
bool add_member_terms(const schema::ObjectChecks& checks, const std::string_view* name,
                      const Matches& matches, Terms& terms) {
  return schema::for_each_member_schema(
      checks, name != nullptr ? checks.names.find(*name) : schema::absent, matches,
      [&](const Node& node, const char* /*keyword*/) { terms.push_back(Term::passing(node)); });
}

/// A form that has chosen its branches, and left none to the evaluator, names all that hold.
Evaluators evaluators_in(const Form& form, const Node& node) {
  Evaluators evaluators = evaluators_of(node);
  const auto hides_branches = [](const Atom& atom) {
    return atom.kind == Atom::Kind::deferred && atom.term.sense == Term::Sense::passes &&
           !atom.name.starts_with("unevaluated");
  };
  if (evaluators.certain || evaluators.optional || std::ranges::any_of(form.atoms, hides_branches))
    return evaluators;
  std::unordered_set<const Node*> chosen;
  form.for_each_own([&](const Node& own) { chosen.insert(&own); });
  std::erase_if(evaluators.nodes, [&](const Node* part) { return !chosen.contains(part); });
  return evaluators;
}

template <typename Matches>
bool may_evaluate_member(const Form& form, const Node& node, const std::string_view* name,
                         const Matches& matches) {
  const Evaluators evaluators = evaluators_in(form, node);
  Terms unused;
  return evaluators.hidden || std::ranges::any_of(evaluators.nodes, [&](const Node* part) {
           return (part != &node && unevaluated_members(*part) != nullptr) ||
                  (part->objects && add_member_terms(*part->objects, name, matches, unused));
         });
}

template <typename Matches>
Terms terms_of_member(const Form& form, const std::string_view* name, const Matches& matches) {
  Terms terms;
  for (const Atom& atom : form.atoms) {
    if (atom.kind == Atom::Kind::own) {
      const Node& node = *atom.term.node;
      if (node.objects) add_member_terms(*node.objects, name, matches, terms);
      const Node* const rest = unevaluated_members(node);
      if (rest != nullptr && !may_evaluate_member(form, node, name, matches))
        terms.push_back(Term::passing(*rest));
    } else if (atom.kind == Atom::Kind::constant) {
      const auto value = name != nullptr ? atom.term.constant.find(*name) : std::nullopt;
      terms.push_back(value ? Term::equal_to(*value) : Term());
    } else if (atom.kind == Atom::Kind::member && name != nullptr && atom.name == *name) {
      terms.push_back(atom.term);
    }
  }
  return terms;
}

/// The first index that no keyword may evaluate.
std::size_t first_unevaluated_item(const Node& node) {
  const Evaluators evaluators = evaluators_of(node);
  std::size_t first = evaluators.hidden ? SIZE_MAX : 0;
  for (const Node* const part : evaluators.nodes) {
    if (part != &node && unevaluated_items(*part) != nullptr) return SIZE_MAX;
    if (!part->arrays) continue;
    if (part->arrays->rest.node != nullptr || contains_evaluates(*part)) return SIZE_MAX;
    first = std::max(first, part->arrays->prefix.size());
  }
  return first;
}

}  // namespace

Evaluators evaluators_of(const Node& node) {
  Evaluators evaluators{{&node}};
  std::unordered_set<const Node*> met{&node};
  const auto add = [&](const Node* part, bool certain) {
    if (part == nullptr) return;
    evaluators.certain &= certain;
    if (met.insert(part).second) evaluators.nodes.push_back(part);
  };
  for (std::size_t index = 0; index < evaluators.nodes.size(); ++index) {
    const Node& next = *evaluators.nodes[index];
    if (contains_evaluates(next)) evaluators.certain = false;
    if (!next.in_place) continue;
    const schema::InPlace& in_place = *next.in_place;
    for (const Node* const part : in_place.all) add(part, true);
    for (const schema::Union& alternatives : in_place.unions) {
      for (const Node* const branch : alternatives.branches) add(branch, false);
      evaluators.optional |= !alternatives.exclusive;
    }
    evaluators.optional |=
        in_place.condition != nullptr && in_place.then == nullptr && in_place.otherwise == nullptr;
    for (const Node* const part : {in_place.condition, in_place.then, in_place.otherwise})
      add(part, false);
    for (const schema::InPlace::Dependent& dependent : in_place.dependents)
      add(dependent.node, false);
    evaluators.hidden |= in_place.dynamic_default != nullptr;
  }
  return evaluators;
}

std::vector<std::string_view> required_names(const Form& form) {
  std::vector<std::string_view> names;
  for (const Atom& atom : form.atoms) {
    if (atom.kind == Atom::Kind::required) {
      names.push_back(atom.name);
    } else if (atom.kind == Atom::Kind::constant) {
      for (const json::Member member : atom.term.constant.members()) names.push_back(member.name());
    } else if (atom.kind == Atom::Kind::own && atom.term.node->objects) {
      for (const schema::ObjectChecks::Property& property : atom.term.node->objects->properties) {
        if (property.required) names.push_back(property.name.string());
      }
    }
  }
  return names;
}

std::vector<std::string_view> known_names(const Form& form) {
  std::vector<std::string_view> names;
  for_each_object_checks(form, [&](const schema::ObjectChecks& checks) {
    for (const schema::ObjectChecks::Property& property : checks.properties) {
      if (property.node != nullptr) names.push_back(property.name.string());
    }
  });
  std::ranges::copy(required_names(form), std::back_inserter(names));
  for (const Atom& atom : form.atoms) {
    if (atom.kind == Atom::Kind::member) names.push_back(atom.name);
  }
  return names;
}

std::vector<const regex::Pattern*> key_patterns(const Form& form) {
  std::vector<const regex::Pattern*> patterns;
  for_each_object_checks(form, [&](const schema::ObjectChecks& checks) {
    for (const schema::ObjectChecks::Patterned& patterned : checks.patterned)
      patterns.push_back(patterned.pattern);
  });
  return patterns;
}

Terms member_terms(const Form& form, std::string_view name) {
  bool undecided = false;
  Terms terms = terms_of_member(form, &name, [&](const regex::Pattern& pattern) {
    regex::Budget budget;
    const Match match = pattern.search(name, budget);
    undecided |= match == Match::undecided;
    return match;
  });
  // The evaluator gives up on such a key too, so no value that has it is valid.
  if (undecided) terms.emplace_back();
  return terms;
}

Terms other_member_terms(const Form& form,
                         const std::function<Match(const regex::Pattern&)>& matches) {
  return terms_of_member(form, nullptr, matches);
}

std::size_t distinct_items(const Form& form) {
  std::size_t count = 0;
  for (const Atom& atom : form.atoms) {
    if (atom.kind == Atom::Kind::item) count = std::max(count, atom.min + 1);
    if (atom.kind == Atom::Kind::constant) count = std::max(count, atom.term.constant.size());
    if (atom.kind != Atom::Kind::own) continue;
    const Node& node = *atom.term.node;
    if (node.arrays) count = std::max(count, node.arrays->prefix.size());
    if (unevaluated_items(node) == nullptr) continue;
    const std::size_t first = first_unevaluated_item(node);
    if (first != SIZE_MAX) count = std::max(count, first);
  }
  return count;
}

Terms item_terms(const Form& form, std::size_t index) {
  Terms terms;
  for (const Atom& atom : form.atoms) {
    if (atom.kind == Atom::Kind::own) {
      const Node& node = *atom.term.node;
      if (node.arrays) {
        const std::vector<const Node*>& prefix = node.arrays->prefix;
        const Node* const applied = index < prefix.size() ? prefix[index] : node.arrays->rest.node;
        if (applied != nullptr) terms.push_back(Term::passing(*applied));
      }
      if (unevaluated_items(node) != nullptr && index >= first_unevaluated_item(node))
        terms.push_back(Term::passing(*unevaluated_items(node)));
    } else if (atom.kind == Atom::Kind::constant) {
      const json::Value array = atom.term.constant;
      const auto steps = static_cast<std::ptrdiff_t>(index);
      terms.push_back(
          index < array.size() ? Term::equal_to(*std::next(array.items().begin(), steps)) : Term());
    } else if (atom.kind == Atom::Kind::every_item ||
               (atom.kind == Atom::Kind::item && atom.min == index)) {
      terms.push_back(atom.term);
    }
  }
  return terms;
}

}  // namespace holdform::matcher
