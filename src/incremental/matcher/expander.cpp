#include "matcher/expander.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "matcher/children.hpp"

namespace holdform::matcher {
namespace {

constexpr std::size_t max_expansion_depth = 96;
/// How far below a value `narrow` looks for a contradiction.
constexpr std::size_t max_members_entered = 3;
/// Atoms that one call of `expand` may copy.
constexpr std::int64_t max_expansion_work = 2'000'000;

bool has_own_checks(const Node& node) {
  return !node.enumerations.empty() || node.strings || node.numbers || node.arrays ||
         node.objects || node.unevaluated;
}

Form constant_form(json::Value value) {
  return {schema::type_of(value), {{Atom::Kind::constant, Term::equal_to(value)}}};
}

/// Scalars share one form, and each listed array or object gets its own.
Forms own_forms(const Node& node) {
  Form own{node.types, {}};
  if (has_own_checks(node)) own.atoms.push_back({Atom::Kind::own, Term::passing(node)});
  Forms forms;
  if (const auto listed = listed_values(own)) {
    Types scalars = 0;
    for (const json::Value value : *listed) {
      if (!passes_lists(own, value)) continue;
      if (value.is_container()) {
        forms.push_back(constant_form(value));
        forms.back().atoms.push_back(own.atoms.front());
      } else {
        scalars |= schema::type_of(value);
      }
    }
    own.types = scalars;
  }
  if (own.types != 0) forms.push_back(std::move(own));
  return forms;
}

void defer(Forms& forms, const Term& term, std::string_view keyword, Types only = types::all) {
  Forms others;
  for (Form& form : forms) {
    if ((form.types & only) == 0) continue;
    if (const auto rest = static_cast<Types>(form.types & ~only); rest != 0)
      others.push_back({rest, form.atoms});
    form.types &= only;
    form.atoms.push_back(deferred_atom(term, keyword));
  }
  append(forms, std::move(others));
}

void take_or_defer(Forms& forms, std::optional<Forms> expanded, const Term& term,
                   std::string_view keyword) {
  if (expanded) {
    forms = std::move(*expanded);
  } else {
    defer(forms, term, keyword);
  }
}

bool is_same_atom(const Atom& left, const Atom& right) {
  return left.kind == right.kind && left.term.key() == right.term.key() && left.min == right.min &&
         left.max == right.max && left.name == right.name;
}

/// Shared definitions come by many ways, and must not pile up.
Form merged(const Form& left, const Form& right) {
  Form form{static_cast<Types>(left.types & right.types), {}};
  form.atoms.reserve(left.atoms.size() + right.atoms.size());
  form.atoms = left.atoms;
  for (const Atom& atom : right.atoms) {
    if (std::ranges::none_of(left.atoms, [&](const Atom& old) { return is_same_atom(old, atom); }))
      form.atoms.push_back(atom);
  }
  return form;
}

bool are_apart(const std::vector<std::vector<const Node*>>& holders) {
  return !holders.empty() &&
         std::ranges::all_of(holders, [](const auto& each) { return each.size() == 1; });
}

/// Whether each value of the form has a tag, and so can pass only one branch.
bool is_tagged(const Form& form, const schema::Discriminator& discriminator) {
  const std::vector<std::string_view> required = required_names(form);
  return form.types == types::object &&
         std::ranges::find(required, discriminator.key.string()) != required.end();
}

Term passing_or_always(const Node* node) {
  static const Node always{.unchecked = types::all};
  return Term::passing(node != nullptr ? *node : always);
}

}  // namespace

Atom deferred_atom(const Term& term, std::string_view keyword) {
  return {Atom::Kind::deferred, term, keyword};
}

Form with_member(std::string_view name) {
  return {types::object, {{Atom::Kind::required, {}, name}}};
}

Form without_member(std::string_view name) {
  return {types::all, {{Atom::Kind::member, {}, name}}};
}

void append(Forms& forms, Forms more) {
  std::ranges::move(more, std::back_inserter(forms));
}

Forms Expander::expand(std::span<const Term> terms) {
  work_left_ = max_expansion_work;
  if (terms.empty()) return {Form()};
  Forms forms = forms_of(terms.front());
  for (const Term& term : terms.subspan(1)) take_or_defer(forms, both(forms, term), term, "allOf");
  Forms named;
  for (Form& form : forms) append(named, with_extras_named(std::move(form)));
  return named;
}

const Forms* Expander::try_expand(const Term& term) {
  if (depth_ == max_expansion_depth) return nullptr;
  const auto [place, is_new] = known_.try_emplace(term.key());
  std::optional<Forms>& forms = place->second;
  if (is_new) {
    ++depth_;
    // What is remembered must not depend on how far down it was first asked for.
    const std::size_t entered = std::exchange(members_entered_, 0);
    forms = term.sense == Term::Sense::passes ? passing(*term.node) : failing(*term.node);
    members_entered_ = entered;
    --depth_;
  }
  return forms ? &*forms : nullptr;
}

Forms Expander::forms_of(const Term& term) {
  if (term.is_never()) return {};
  if (term.is_always()) return {Form()};
  if (term.sense == Term::Sense::equals) return {constant_form(term.constant)};
  if (term.sense == Term::Sense::passes && !term.node->in_place && !term.node->objects &&
      !term.node->unevaluated) {
    return own_forms(*term.node);
  }
  const Forms* const forms = try_expand(term);
  return forms != nullptr ? *forms : Forms{{types::all, {deferred_atom(term, "$ref")}}};
}

Forms Expander::passing(const Node& node) {
  const Term whole = Term::passing(node);
  Forms forms = own_forms(node);
  if (node.in_place) add_in_place(node, forms);
  if (node.objects) {
    for (const schema::ObjectChecks::Dependency& dependency : node.objects->dependencies) {
      Forms ways{without_member(dependency.trigger), with_member(dependency.trigger)};
      for (const json::Value name : dependency.names)
        ways.back().atoms.push_back({Atom::Kind::required, {}, name.string()});
      take_or_defer(forms, both(forms, ways), whole, dependency.keyword);
    }
  }
  if (node.unevaluated) {
    const Evaluators evaluators = evaluators_of(node);
    if (evaluators.certain && !evaluators.hidden) return forms;
    if (node.unevaluated->properties.node != nullptr)
      defer(forms, whole, "unevaluatedProperties", types::object);
    if (node.unevaluated->items.node != nullptr)
      defer(forms, whole, "unevaluatedItems", types::array);
  }
  return forms;
}

void Expander::add_in_place(const Node& node, Forms& forms) {
  const schema::InPlace& in_place = *node.in_place;
  const Term whole = Term::passing(node);
  for (const Node* const part : in_place.all)
    take_or_defer(forms, both(forms, Term::passing(*part)), whole, "allOf");
  for (const schema::Union& alternatives : in_place.unions)
    take_or_defer(forms, with_union(forms, alternatives), whole, alternatives.origin.keyword);
  if (in_place.negated.node != nullptr)
    take_or_defer(forms, both(forms, Term::failing(*in_place.negated.node)), whole, "not");
  if (in_place.then != nullptr || in_place.otherwise != nullptr) {
    take_or_defer(forms,
                  choice(forms, *in_place.condition, passing_or_always(in_place.then),
                         passing_or_always(in_place.otherwise)),
                  whole, "if");
  }
  for (const schema::InPlace::Dependent& dependent : in_place.dependents) {
    auto ways = both({with_member(dependent.trigger)}, Term::passing(*dependent.node));
    if (ways) ways->push_back(without_member(dependent.trigger));
    take_or_defer(forms, ways ? both(forms, *ways) : std::nullopt, whole, "dependentSchemas");
  }
  if (in_place.dynamic_default != nullptr) defer(forms, whole, "$dynamicRef");
  if (rules_ && !in_place.rules.empty()) defer(forms, whole, "x-rules");
}

std::optional<Forms> Expander::with_union(const Forms& forms, const schema::Union& alternatives) {
  const std::vector<const Node*>& branches = alternatives.branches;
  const auto& discriminator = alternatives.discriminator;
  const bool may_overlap = alternatives.exclusive && !are_apart(alternatives.holders);
  const bool has_tags = discriminator && discriminator->binding &&
                        discriminator->untagged.empty() && are_apart(discriminator->tagged);
  const auto has_tag = [&](const Form& form) { return is_tagged(form, *discriminator); };
  Forms united;
  for (std::size_t index = 0; index < branches.size(); ++index) {
    std::optional<Forms> ways = both(forms, Term::passing(*branches[index]));
    if (!ways) return std::nullopt;
    const bool has_rivals = may_overlap && !(has_tags && std::ranges::all_of(*ways, has_tag));
    for (std::size_t rival = 0; has_rivals && rival < branches.size(); ++rival) {
      if (rival != index) rule_out(*ways, *branches[rival]);
      if (work_left_ < 0) return std::nullopt;
    }
    append(united, std::move(*ways));
    if (forms.size() > 1 && united.size() > max_forms + forms.size() + branches.size())
      return std::nullopt;
  }
  return united;
}

/// Branches mostly exclude each other by a type or a tag, and then nothing needs negating.
void Expander::rule_out(Forms& forms, const Node& rival) {
  constexpr std::size_t max_ways_per_branch = 16;
  const Term fails = Term::failing(rival);
  Forms kept;
  for (Form& form : forms) {
    if ((form.types & rival.types) == 0) {
      kept.push_back(std::move(form));
      continue;
    }
    Forms ways{std::move(form)};
    if (const auto overlap = both(ways, Term::passing(rival)); !overlap || !overlap->empty()) {
      std::optional<Forms> apart = both(ways, fails);
      if (apart && kept.size() + apart->size() > max_ways_per_branch) apart.reset();
      take_or_defer(ways, std::move(apart), fails, "oneOf");
    }
    append(kept, std::move(ways));
  }
  forms = std::move(kept);
}

std::optional<Forms> Expander::both(const Forms& left, const Forms& right) {
  const std::size_t most = std::max({max_forms, left.size(), right.size()});
  Forms forms;
  for (const Form& one : left) {
    for (const Form& other : right) {
      if (--work_left_ < 0) return std::nullopt;
      if ((one.types & other.types) == 0) continue;
      Form form = merged(one, other);
      work_left_ -= static_cast<std::int64_t>(form.atoms.size());
      if (!one.atoms.empty() && !other.atoms.empty()) narrow(form);
      if (form.types == 0) continue;
      if (forms.size() == most) return std::nullopt;
      forms.push_back(std::move(form));
    }
  }
  return forms;
}

std::optional<Forms> Expander::both(const Forms& left, const Term& right) {
  return left.empty() ? left : both(left, forms_of(right));
}

std::optional<Forms> Expander::choice(const Forms& forms, const Node& condition, const Term& then,
                                      const Term& otherwise) {
  Forms ways;
  for (const bool met : {true, false}) {
    auto side = both(forms, met ? Term::passing(condition) : Term::failing(condition));
    if (side) side = both(*side, met ? then : otherwise);
    if (!side) return std::nullopt;
    append(ways, std::move(*side));
  }
  if (ways.size() > std::max(max_forms, forms.size())) return std::nullopt;
  return ways;
}

void Expander::narrow(Form& form) {
  if (const auto listed = listed_values(form)) {
    Types passing_types = 0;
    for (const json::Value value : *listed) {
      if (passes_lists(form, value)) passing_types |= schema::type_of(value);
    }
    work_left_ -= static_cast<std::int64_t>(listed->size());
    form.types = passing_types;
  }
  if ((form.types & types::object) == 0) return;
  for (const std::string_view name : required_names(form)) {
    work_left_ -= static_cast<std::int64_t>(form.atoms.size());
    if (!is_plainly_empty(member_terms(form, name))) continue;
    form.types &= static_cast<Types>(~types::object);
    return;
  }
}

bool Expander::is_plainly_empty(const Terms& terms) {
  if (std::ranges::any_of(terms, &Term::is_never)) return true;
  if (terms.size() < 2 || members_entered_ == max_members_entered) return false;
  ++members_entered_;
  std::optional<Forms> forms = forms_of(terms.front());
  for (std::size_t index = 1; forms && index < terms.size(); ++index)
    forms = both(*forms, terms[index]);
  --members_entered_;
  return forms && forms->empty();
}

}  // namespace holdform::matcher
