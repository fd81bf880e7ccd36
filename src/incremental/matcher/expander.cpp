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
    const bool must_exclude = may_overlap && !(has_tags && std::ranges::all_of(*ways, has_tag));
    for (std::size_t excluded = 0; must_exclude && excluded < branches.size(); ++excluded) {
      if (excluded != index) rule_out(*ways, *branches[excluded]);
      if (work_left_ < 0) return std::nullopt;
    }
    append(united, std::move(*ways));
    if (forms.size() > 1 && united.size() > max_forms + forms.size() + branches.size())
      return std::nullopt;
  }
  return united;
}

/// Branches mostly exclude each other by a type or a tag, and then nothing needs negating.
void Expander::rule_out(Forms& forms, const Node& excluded) {
  constexpr std::size_t max_ways_per_branch = 16;
  const Term fails = Term::failing(excluded);
  Forms kept;
  for (Form& form : forms) {
    if ((form.types & excluded.types) == 0) {
      kept.push_back(std::move(form));
      continue;
    }
    Forms ways{std::move(form)};
    if (const auto overlap = both(ways, Term::passing(excluded)); !overlap || !overlap->empty()) {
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

namespace {

using Is = Atom::Kind;

Atom size_atom(std::size_t min, std::size_t max) {
  return {Is::size, {}, {}, min, max};
}

void add_failing_size(const schema::Size& size, Types type, Forms& forms) {
  if (size.min > 0) forms.push_back({type, {size_atom(0, size.min - 1)}});
  if (size.max != SIZE_MAX) forms.push_back({type, {size_atom(size.max + 1, SIZE_MAX)}});
}

/// For a keyword whose opposite no atom can state.
Form failing_deferred(const Node& node, Types type) {
  return {type, {deferred_atom(Term::failing(node), "not")}};
}

bool can_fail(const Node* node) {
  return node != nullptr && !Term::failing(*node).is_never();
}

void add_failing_scalars(const Node& node, Forms& forms) {
  const Term subject = Term::failing(node);
  for (std::size_t index = 0; index < node.enumerations.size(); ++index)
    forms.push_back({node.declared, {{Is::not_listed, subject, {}, index}}});
  if (node.strings) {
    add_failing_size(node.strings->length, types::string, forms);
    if (node.strings->pattern != nullptr)
      forms.push_back({types::string, {{Is::not_pattern, subject}}});
    if (node.strings->format != nullptr)
      forms.push_back({types::string, {{Is::not_format, subject}}});
  }
  for (std::size_t index = 0; node.numbers && index < node.numbers->limits.size(); ++index)
    forms.push_back({types::number, {{Is::not_limit, subject, {}, index}}});
}

void add_failing_array(const Node& node, Forms& forms) {
  const schema::ArrayChecks& checks = *node.arrays;
  add_failing_size(checks.count, types::array, forms);
  for (std::size_t index = 0; index < checks.prefix.size(); ++index) {
    if (!can_fail(checks.prefix[index])) continue;
    const Atom item{Is::item, Term::failing(*checks.prefix[index]), {}, index};
    forms.push_back({types::array, {size_atom(index + 1, SIZE_MAX), item}});
  }
  bool must_defer = checks.unique.has_value();
  if (can_fail(checks.rest.node)) {
    if (checks.rest.node->types == 0) {
      forms.push_back({types::array, {size_atom(checks.prefix.size() + 1, SIZE_MAX)}});
    } else if (checks.prefix.empty()) {
      forms.push_back({types::array, {{Is::some_item, Term::failing(node)}}});
    } else {
      must_defer = true;
    }
  }
  if (checks.contains.node != nullptr) {
    if (checks.matches.min == 1 && checks.matches.max == SIZE_MAX) {
      forms.push_back({types::array, {{Is::every_item, Term::failing(*checks.contains.node)}}});
    } else {
      must_defer = true;
    }
  }
  if (must_defer) forms.push_back(failing_deferred(node, types::array));
}

void add_failing_object(const Node& node, Forms& forms) {
  const schema::ObjectChecks& checks = *node.objects;
  add_failing_size(checks.count, types::object, forms);
  for (const schema::ObjectChecks::Property& property : checks.properties) {
    const std::string_view name = property.name.string();
    if (!property.required && !can_fail(property.node)) continue;
    // A required member may be absent or wrong, which one atom says. Another must be present.
    Form form = property.required ? Form{types::object, {}} : with_member(name);
    const Term wrong = property.node != nullptr ? Term::failing(*property.node) : Term();
    form.atoms.push_back({Is::member, wrong, name});
    forms.push_back(std::move(form));
  }
  for (const schema::ObjectChecks::Dependency& dependency : checks.dependencies) {
    for (const json::Value name : dependency.names) {
      forms.push_back(with_member(dependency.trigger));
      forms.back().atoms.push_back({Is::member, {}, name.string()});
    }
  }
  if (!checks.patterned.empty() || can_fail(checks.property_names.node)) {
    forms.push_back(failing_deferred(node, types::object));
  } else if (can_fail(checks.additional.node)) {
    forms.push_back({types::object, {{Is::some_extra, Term::failing(node)}}});
  }
}

bool is_closed(const Form& form) {
  const auto undecided = [](const regex::Pattern&) { return regex::Match::undecided; };
  return std::ranges::any_of(other_member_terms(form, undecided), &Term::is_never);
}

/// The ways in which a value of `form` can have a member that fails the additional keyword of
/// `checks`. Nothing, unless they can be listed.
std::optional<Forms> extra_members(const Form& form, const schema::ObjectChecks& checks) {
  const Term wrong = Term::failing(*checks.additional.node);
  const auto is_extra = [&](std::string_view name) {
    const std::uint32_t found = checks.names.find(name);
    return found == schema::absent || checks.properties[found].node == nullptr;
  };
  if (wrong.is_always() && std::ranges::any_of(required_names(form), is_extra))
    return Forms{Form()};
  if (!is_closed(form)) return std::nullopt;
  std::vector<std::string_view> names = known_names(form);
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  Forms ways;
  for (const std::string_view name : names) {
    if (!is_extra(name)) continue;
    ways.push_back(with_member(name));
    if (!wrong.is_always()) ways.back().atoms.push_back({Is::member, wrong, name});
  }
  return ways;
}

}  // namespace

/// Which members could be the extra one is known only when all of a form's atoms are together.
Forms Expander::with_extras_named(Form form) {
  constexpr std::size_t max_ways = 32;
  Terms excluded_terms;
  std::erase_if(form.atoms, [&](const Atom& atom) {
    if (atom.kind == Is::some_extra) excluded_terms.push_back(atom.term);
    return atom.kind == Is::some_extra;
  });
  Forms forms;
  forms.push_back(std::move(form));
  for (const Term& excluded : excluded_terms) {
    Forms named;
    for (Form& each : forms) {
      std::optional<Forms> ways = extra_members(each, *excluded.node->objects);
      if (ways) ways = both({each}, *ways);
      if (ways && named.size() + ways->size() <= max_ways) {
        append(named, std::move(*ways));
      } else {
        each.atoms.push_back(deferred_atom(excluded, "not"));
        named.push_back(std::move(each));
      }
    }
    forms = std::move(named);
  }
  return forms;
}

Forms Expander::failing(const Node& node) {
  Forms forms;
  add_failing_scalars(node, forms);
  if (node.arrays) add_failing_array(node, forms);
  if (node.objects) add_failing_object(node, forms);
  if (node.in_place) add_failing_in_place(node, forms);
  if (node.unevaluated) forms.push_back(failing_deferred(node, types::array | types::object));
  if (forms.size() > max_forms) forms = {failing_deferred(node, types::all)};

  for (Form& form : forms) form.types &= node.types;
  forms.push_back({static_cast<Types>(types::all & ~node.types), {}});
  // `types` may be wider than what `type` allows.
  forms.push_back({static_cast<Types>(node.types & ~node.declared), {}});
  std::erase_if(forms, [](const Form& form) { return form.types == 0; });
  return forms;
}

void Expander::add_failing_in_place(const Node& node, Forms& forms) {
  const schema::InPlace& in_place = *node.in_place;
  bool must_defer = in_place.dynamic_default != nullptr || (rules_ && !in_place.rules.empty());
  const auto add = [&](std::optional<Forms> ways) {
    must_defer |= !ways;
    if (ways) append(forms, std::move(*ways));
  };
  const auto failing_or_never = [](const Node* part) {
    return part != nullptr ? Term::failing(*part) : Term();
  };
  for (const Node* const part : in_place.all) add(forms_of(Term::failing(*part)));
  for (const schema::Union& alternatives : in_place.unions) add(failing_union(alternatives));
  if (in_place.negated.node != nullptr) add(forms_of(Term::passing(*in_place.negated.node)));
  if (in_place.condition != nullptr) {
    add(choice({Form()}, *in_place.condition, failing_or_never(in_place.then),
               failing_or_never(in_place.otherwise)));
  }
  for (const schema::InPlace::Dependent& dependent : in_place.dependents)
    add(both({with_member(dependent.trigger)}, Term::failing(*dependent.node)));
  if (must_defer) forms.push_back(failing_deferred(node, types::all));
}

/// No branch passes or, in a `oneOf`, two do.
std::optional<Forms> Expander::failing_union(const schema::Union& alternatives) {
  const std::vector<const Node*>& branches = alternatives.branches;
  std::optional<Forms> forms = Forms{Form()};
  for (std::size_t index = 0; forms && index < branches.size(); ++index)
    forms = both(*forms, Term::failing(*branches[index]));
  for (std::size_t one = 0; forms && alternatives.exclusive && one < branches.size(); ++one) {
    const Forms first = forms_of(Term::passing(*branches[one]));
    for (std::size_t other = 0; other < one; ++other) {
      std::optional<Forms> pair = both(first, Term::passing(*branches[other]));
      if (!pair || forms->size() > max_forms) return std::nullopt;
      append(*forms, std::move(*pair));
    }
  }
  return forms;
}

}  // namespace holdform::matcher
