#include "matcher/grammar.hpp"

#include <set>

#include "json/pointer.hpp"
#include "matcher/children.hpp"
#include "schema/program.hpp"

namespace holdform::matcher {
namespace {

/// Intersections of recursive schemas can multiply without end.
constexpr std::size_t max_intersections = 50'000;

json::Value word_value(Kind kind) {
  static const json::Document words = json::Document::parse("[null, true, false]");
  return *std::next(words.root().items().begin(), static_cast<int>(kind));
}

void narrow_count(Alternative& container, std::size_t min, std::size_t max) {
  container.min_count = std::max(container.min_count, min);
  container.max_count = std::min(container.max_count, max);
}

/// A union of constants is a common way to give each a title, and must run like one `enum`.
void merge_listed_strings(ValueSet& value_set) {
  Alternative* merged = nullptr;
  std::erase_if(value_set.alternatives, [&merged](Alternative* each) {
    if (each->kind != Kind::string || each->strings.automaton || !each->deferred.empty())
      return false;
    if (merged == nullptr) {
      merged = each;
      return false;
    }
    std::vector<std::string_view>& literals = merged->strings.literals;
    literals.insert(literals.end(), each->strings.literals.begin(), each->strings.literals.end());
    merged->cost = std::min(merged->cost, each->cost);
    merged->ending_cost = std::max(merged->ending_cost, each->ending_cost);
    return true;
  });
  if (merged != nullptr) sort_literals(merged->strings);
}

void take_container_atoms(Alternative& container, bool has_limits) {
  const bool is_array = container.kind == Kind::array;
  for (const Atom& atom : container.form->atoms) {
    const Node* const node = atom.term.node;
    if (!has_limits && atom.kind != Atom::Kind::constant) continue;
    if (atom.kind == Atom::Kind::size) {
      narrow_count(container, atom.min, atom.max);
    } else if (atom.kind == Atom::Kind::constant) {
      narrow_count(container, atom.term.constant.size(), atom.term.constant.size());
    } else if (atom.kind == Atom::Kind::own && is_array && node->arrays) {
      narrow_count(container, node->arrays->count.min, node->arrays->count.max);
    } else if (atom.kind == Atom::Kind::own && !is_array && node->objects) {
      narrow_count(container, node->objects->count.min, node->objects->count.max);
    } else if (atom.kind == Atom::Kind::not_listed) {
      const auto is_alike = [&](json::Value value) {
        return is_array ? value.is_array() : value.is_object();
      };
      if (std::ranges::any_of(node->enumerations[atom.min].choices.values(), is_alike))
        defer_check(container, atom.term, "not");
    }
  }
}

}  // namespace

void defer_check(Alternative& subject, const Term& term, std::string_view keyword) {
  const auto is_same = [&](const Atom& old) {
    return old.term.key() == term.key() && old.name == keyword;
  };
  if (std::ranges::none_of(subject.deferred, is_same))
    subject.deferred.push_back(deferred_atom(term, keyword));
}

Grammar::Grammar(const Schema& schema, Profile profile, const MatchOptions& options,
                 Measure measure)
    : schema_(schema),
      profile_(profile),
      measure_(std::move(measure)),
      expander_(options.rules),
      single_sets_(schema.program().nodes().size()),
      root_(&value_set_of({Term::passing(schema.program().root())})) {
  if (options.rules) rule_variables_ = json::Document::copy_of(options.rule_variables);
  for (const Node& node : schema.program().nodes()) {
    if (!node.in_place) continue;
    has_rules_ |= options.rules && !node.in_place->rules.empty();
    has_dynamic_references_ |= node.in_place->dynamic_default != nullptr;
  }
}

std::optional<json::Value> Grammar::rule_variables() const {
  return rule_variables_ ? std::optional(rule_variables_->root()) : std::nullopt;
}

ValueSet& Grammar::value_set_of(Terms terms) {
  if (std::ranges::any_of(terms, &Term::is_never)) terms = {Term()};
  Terms distinct;
  for (const Term& term : terms) {
    const auto is_same = [&](const Term& old) { return old.key() == term.key(); };
    if (!term.is_always() && std::ranges::none_of(distinct, is_same)) distinct.push_back(term);
  }
  ValueSet** slot = nullptr;
  if (distinct.size() == 1 && distinct.front().sense == Term::Sense::passes) {
    slot = &single_sets_[distinct.front().node->index];
  } else {
    std::vector<std::uintptr_t> keys(distinct.size());
    std::ranges::transform(distinct, keys.begin(), &Term::key);
    std::ranges::sort(keys);
    slot = &intersections_[std::move(keys)];
  }
  if (*slot == nullptr) {
    value_sets_.push_back({static_cast<std::uint32_t>(value_sets_.size()), std::move(distinct)});
    *slot = &value_sets_.back();
  }
  return **slot;
}

void Grammar::build(ValueSet& value_set) {
  if (value_set.stage != ValueSet::Stage::named) return;
  value_set.stage = ValueSet::Stage::built;
  if (value_set.terms.size() > 1 && intersections_.size() > max_intersections) {
    value_set.forms = expander_.expand(std::span(value_set.terms).first(1));
    for (Form& form : value_set.forms) {
      for (const Term& term : std::span(value_set.terms).subspan(1))
        form.atoms.push_back(deferred_atom(term, "allOf"));
    }
  } else {
    value_set.forms = expander_.expand(value_set.terms);
  }
  constexpr std::pair<Types, Kind> kinds[] = {
      {types::null, Kind::null},     {types::boolean, Kind::no},    {types::boolean, Kind::yes},
      {types::number, Kind::number}, {types::string, Kind::string}, {types::array, Kind::array},
      {types::object, Kind::object}};
  for (const Form& form : value_set.forms) {
    for (const auto& [type, kind] : kinds) {
      if ((form.types & type) != 0) add_alternative(value_set, form, kind);
    }
  }
  if (value_set.forms.size() > 1) merge_listed_strings(value_set);
}

void Grammar::add_alternative(ValueSet& value_set, const Form& form, Kind kind) {
  if (kind <= Kind::no && !passes_lists(form, word_value(kind))) return;
  alternatives_.push_back({kind, &value_set, &form});
  Alternative& added = alternatives_.back();
  value_set.alternatives.push_back(&added);
  for (const Atom& atom : form.atoms) {
    if (atom.kind == Atom::Kind::deferred) defer_check(added, atom.term, atom.name);
  }
  if (kind >= Kind::array) take_container_atoms(added, has_limits());
  switch (kind) {
    case Kind::number: return build_number(added);
    case Kind::string: return build_string(added);
    case Kind::array: return build_array(added);
    case Kind::object: return build_object(added);
    default: added.cost = added.ending_cost = kind == Kind::no ? 5 : 4;
  }
}

void Grammar::build_array(Alternative& array) {
  Items& items = array.items;
  const std::size_t distinct = distinct_items(*array.form);
  for (std::size_t index = 0; index <= distinct; ++index)
    items.value_sets.push_back(&value_set_of(item_terms(*array.form, index)));
  if (!has_limits()) {
    // Allowing no item after a tuple's own is a way to limit their count.
    const bool is_closed = std::ranges::any_of(items.value_sets.back()->terms, &Term::is_never);
    if (distinct > 0 && is_closed) items.value_sets.back() = &value_set_of({});
    return;
  }

  for (const Atom& atom : array.form->atoms) {
    const bool is_own = atom.kind == Atom::Kind::own && atom.term.node->arrays;
    if (!is_own && atom.kind != Atom::Kind::some_item) continue;
    const schema::ArrayChecks& checks = *atom.term.node->arrays;
    items.unique |= is_own && checks.unique;
    if (is_own && checks.contains.node == nullptr) continue;
    if (items.matching != nullptr || distinct > 0) {
      defer_check(array, atom.term, is_own ? "contains" : "not");
      continue;
    }
    Terms terms = items.value_sets.front()->terms;
    terms.push_back(is_own ? Term::passing(*checks.contains.node)
                           : Term::failing(*checks.rest.node));
    items.matching = &value_set_of(terms);
    items.min_matches = is_own ? checks.matches.min : 1;
    if (!is_own || checks.matches.max == SIZE_MAX) continue;
    items.max_matches = checks.matches.max;
    terms.back() = Term::failing(*checks.contains.node);
    items.value_sets.front() = &value_set_of(std::move(terms));
  }
}

namespace {

const Node& unique_node(const Alternative& array) {
  const auto asks = [](const Atom& atom) {
    return atom.kind == Atom::Kind::own && atom.term.node->arrays && atom.term.node->arrays->unique;
  };
  return *std::ranges::find_if(array.form->atoms, asks)->term.node;
}

}  // namespace

std::vector<Deferral> Grammar::deferrals() {
  const json::Locator locator(schema_.source());
  std::set<std::pair<std::string, std::string>> found;
  const auto visit = [&](json::Value source, std::string_view keyword) {
    found.emplace(locator.contains(source) ? locator.pointer(source) : "", keyword);
  };
  std::set<const ValueSet*> met{root_};
  std::vector<ValueSet*> pending{root_};
  const auto reach = [&](ValueSet* value_set) {
    if (value_set != nullptr && met.insert(value_set).second) pending.push_back(value_set);
  };
  while (!pending.empty()) {
    ValueSet& value_set = *pending.back();
    pending.pop_back();
    cost(value_set);
    for (Alternative* const each : value_set.alternatives) {
      if (each->kind == Kind::object) prepare_keys(*each);
      for (const Atom& atom : each->deferred)
        visit(atom.term.node != nullptr ? atom.term.node->source : atom.term.constant, atom.name);
      for (std::size_t index = 0; index < each->members.known.size(); ++index)
        reach(&member_values(*each, index));
      for (ValueSet* const other : each->members.others) reach(other);
      reach(each->items.matching);
      for (ValueSet* const item : each->items.value_sets) {
        reach(item);
        // Where places differ, an early item may take the only value that a later one could have.
        const bool is_uniform =
            each->items.value_sets.size() == 1 && each->items.matching == nullptr;
        if (each->items.unique && cost(*item) != impossible &&
            (!is_uniform || holds_containers(*item)))
          visit(unique_node(*each).source, "uniqueItems");
      }
    }
  }
  std::vector<Deferral> list;
  list.reserve(found.size());
  for (const auto& [pointer, keyword] : found) list.push_back({pointer, keyword});
  return list;
}

}  // namespace holdform::matcher
