// A value fails a subschema if it fails any one keyword, so each keyword adds its own forms.
#include <algorithm>

#include "matcher/children.hpp"
#include "matcher/expander.hpp"

namespace holdform::matcher {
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
Form failing_unseen(const Node& node, Types type) {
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
  bool unseen = checks.unique.has_value();
  if (can_fail(checks.rest.node)) {
    if (checks.rest.node->types == 0) {
      forms.push_back({types::array, {size_atom(checks.prefix.size() + 1, SIZE_MAX)}});
    } else if (checks.prefix.empty()) {
      forms.push_back({types::array, {{Is::some_item, Term::failing(node)}}});
    } else {
      unseen = true;
    }
  }
  if (checks.contains.node != nullptr) {
    if (checks.matches.min == 1 && checks.matches.max == SIZE_MAX) {
      forms.push_back({types::array, {{Is::every_item, Term::failing(*checks.contains.node)}}});
    } else {
      unseen = true;
    }
  }
  if (unseen) forms.push_back(failing_unseen(node, types::array));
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
    forms.push_back(failing_unseen(node, types::object));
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
  Terms rivals;
  std::erase_if(form.atoms, [&](const Atom& atom) {
    if (atom.kind == Is::some_extra) rivals.push_back(atom.term);
    return atom.kind == Is::some_extra;
  });
  Forms forms;
  forms.push_back(std::move(form));
  for (const Term& rival : rivals) {
    Forms named;
    for (Form& each : forms) {
      std::optional<Forms> ways = extra_members(each, *rival.node->objects);
      if (ways) ways = both({each}, *ways);
      if (ways && named.size() + ways->size() <= max_ways) {
        append(named, std::move(*ways));
      } else {
        each.atoms.push_back(deferred_atom(rival, "not"));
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
  if (node.unevaluated) forms.push_back(failing_unseen(node, types::array | types::object));
  if (forms.size() > max_forms) forms = {failing_unseen(node, types::all)};

  for (Form& form : forms) form.types &= node.types;
  forms.push_back({static_cast<Types>(types::all & ~node.types), {}});
  // `types` may be wider than what `type` allows.
  forms.push_back({static_cast<Types>(node.types & ~node.declared), {}});
  std::erase_if(forms, [](const Form& form) { return form.types == 0; });
  return forms;
}

void Expander::add_failing_in_place(const Node& node, Forms& forms) {
  const schema::InPlace& in_place = *node.in_place;
  bool unseen = in_place.dynamic_default != nullptr || (rules_ && !in_place.rules.empty());
  const auto add = [&](std::optional<Forms> ways) {
    unseen |= !ways;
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
  if (unseen) forms.push_back(failing_unseen(node, types::all));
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
