#include "prefix/match_settings.hpp"

#include <algorithm>

#include "diagnose/arbiter.hpp"
#include "schema/program.hpp"

namespace holdform::prefix {
namespace {

bool branches(const schema::Node& node) {
  if (node.unevaluated || (node.arrays && node.arrays->contains.node != nullptr)) return true;
  if (!node.in_place) return false;
  const schema::InPlace& own = *node.in_place;
  return own.negated.node != nullptr || own.condition != nullptr || !own.dependents.empty() ||
         std::ranges::any_of(own.unions, [](const schema::Union& choice) {
           return choice.non_null == nullptr && choice.constants.values().empty();
         });
}

}  // namespace

MatchSettings::MatchSettings(const Schema& schema, const diagnosis::Options& options)
    : strict(options.strict),
      may_be_parsed(options.tool_call),
      accept(options.accept),
      null_is_unstated(options.null_is_unstated()),
      restorer(options.restorer),
      bounds(options.arbiter != nullptr ? options.arbiter->envelope() : schema) {
  if (!bounds) return;
  const auto& nodes = bounds->program().nodes();
  has_branches =
      (accept.null_as_absent || accept.extra_fields) && std::ranges::any_of(nodes, branches);
  if (has_branches && accept.extra_fields) return;
  matcher.emplace(*bounds, MatchOptions{.rules = !strict || options.rules_when_strict,
                                        .rule_variables = options.rule_variables});
  if (!accept.enum_case) return;
  for (const schema::Node& node : nodes) {
    for (const schema::Enumeration& listed : node.enumerations) {
      for (const json::Value choice : listed.choices.values()) {
        if (choice.is_string()) constants.push_back(choice.string());
      }
    }
  }
}

}  // namespace holdform::prefix
