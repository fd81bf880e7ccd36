#include "matcher/form.hpp"

#include <algorithm>

namespace holdform::matcher {

std::optional<std::span<const json::Value>> listed_values(const Form& form) {
  std::optional<std::span<const json::Value>> shortest;
  for (const Atom& atom : form.atoms) {
    if (atom.kind == Atom::Kind::constant) return std::span(&atom.term.constant, 1);
    if (atom.kind != Atom::Kind::own) continue;
    for (const schema::Enumeration& enumeration : atom.term.node->enumerations) {
      const std::span<const json::Value> values = enumeration.choices.values();
      if (!shortest || values.size() < shortest->size()) shortest = values;
    }
  }
  return shortest;
}

bool passes_lists(const Form& form, json::Value value) {
  const auto lists = [value](const schema::Enumeration& enumeration) {
    return enumeration.choices.find(value) != schema::absent;
  };
  const auto passes = [&](const Atom& atom) {
    switch (atom.kind) {
      case Atom::Kind::constant: return atom.term.constant == value;
      case Atom::Kind::not_listed: return !lists(atom.term.node->enumerations[atom.min]);
      case Atom::Kind::own: return std::ranges::all_of(atom.term.node->enumerations, lists);
      default: return true;
    }
  };
  return (form.types & schema::type_of(value)) != 0 && std::ranges::all_of(form.atoms, passes);
}

}  // namespace holdform::matcher
