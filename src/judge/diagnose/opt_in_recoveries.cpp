#include "diagnose/opt_in_recoveries.hpp"

#include "regex/pattern.hpp"

namespace holdform::diagnosis {
namespace {

std::optional<json::Value> only_choice_but_for_case(const schema::Violation& violation) {
  std::optional<json::Value> found;
  for (const json::Value choice : violation.choices) {
    if (!choice.is_string() ||
        !regex::equal_ignoring_case(choice.string(), violation.instance.string())) {
      continue;
    }
    if (choice == violation.instance || (found && *found != choice)) return std::nullopt;
    found = choice;
  }
  return found;
}

/// For a union whose discriminator matched no branch, the same violation at the discriminator.
schema::Violation at_discriminator(schema::Violation violation) {
  if (violation.check == schema::Check::no_branch && violation.related) {
    violation.instance =
        violation.instance.find(violation.related->string()).value_or(json::Value());
  }
  return violation;
}

}  // namespace

std::optional<Edit> guess(const Accept& accept, const schema::Violation& violation,
                          const json::Locator& locator) {
  const json::Value instance = violation.instance;
  if (violation.check == schema::Check::extra_property) {
    return accept.extra_fields ? std::optional(Edit{instance}) : std::nullopt;
  }
  if (accept.null_as_absent && instance.is_null() && violation.check != schema::Check::work_limit) {
    const auto parent = locator.parent(instance);
    // A member's key is the node before its value.
    if (parent && parent->is_object()) return Edit{json::Value(instance.node() - 1)};
  }
  if (accept.enum_case && !violation.choices.empty()) {
    const schema::Violation narrowed = at_discriminator(violation);
    const auto choice =
        narrowed.instance.is_string() ? only_choice_but_for_case(narrowed) : std::nullopt;
    if (choice) return Edit{narrowed.instance, choice};
  }
  return std::nullopt;
}

}  // namespace holdform::diagnosis
