#include "compile/guidance.hpp"

#include "compile/constraints.hpp"
#include "compile/rule_words.hpp"
#include "compile/shape_words.hpp"

namespace holdform::compile {
namespace {

/// What the lifted objects said about themselves, now that they have no schema of their own.
std::string about_groups(const Shape& shape, const Plan& neutral) {
  std::string text;
  for (std::size_t index = 1; index < shape.groups.size(); ++index) {
    const Group& group = shape.groups[index];
    std::string about(neutral[group.origin].notes.description.string());
    for (const Constraint& constraint : constraints_of(neutral[group.origin])) {
      append_sentence(about, constraint.words);
    }
    if (!about.empty())
      append_sentence(text, "About the fields of \"" + group.name + "\": " + about);
  }
  return text;
}

}  // namespace

std::string guidance_for(const Shape& shape, const Plan& neutral) {
  switch (shape.kind) {
    case Kind::text:
      return "Write this as JSON text inside the string. Its shape: " +
             shape_in_words(neutral, shape.origin) + ".";
    case Kind::map: return "A map, written as a list of entries. Give each key only once.";
    case Kind::tuple: return "An array, written as an object with its items in order.";
    case Kind::maybe: return "Write a list of one value, or an empty list for no value.";
    default: return about_groups(shape, neutral);
  }
}

std::string guidance_for(const Shape& owner, const Field& field, const Plan& adapted) {
  if (field.role == Role::rest) {
    return owner.kind == Kind::tuple
               ? "Any further items."
               : "Any further fields, as a list of entries. Give each key only once.";
  }
  if (field.role == Role::marker) {
    return "Whether the object is there whose fields begin with \"" + field.written +
           ".\". If it is not, give them no value.";
  }
  const bool is_nullable = field.null_is_absent && adapted[field.shape].kind == Kind::choice;
  return is_nullable ? "Write null for no value." : "";
}

}  // namespace holdform::compile
