// A journal holds neither the source nor the other opinions, but it lists the doubts that they
// raised. This check raises them again, so that `analyze` reaches the verdict that `extract` did.
#pragma once

#include <set>

#include "diagnose/checks/final_check.hpp"
#include "diagnose/checks/grounding.hpp"
#include "diagnose/marked_scalars.hpp"
#include "diagnose/place_finder.hpp"

namespace holdform::diagnosis::journalled_doubts {

inline void run(VerdictState& state, const Options& options, std::optional<json::Value> value) {
  if (!value || !state.offers_data()) return;
  // `compare` may be trying a schema that exempts the field.
  std::set<const json::detail::Node*> exempt;
  for (const MarkedScalar& scalar : marked_scalars(state.recovery.program(), *value)) {
    if (!scalar.grounded.value_or(true)) exempt.insert(scalar.value.node());
  }
  PlaceFinder finder(*value);
  for (const auto& [category, path] : options.journalled_doubts) {
    const auto [reached, rest] = finder.follow(path);
    if (exempt.contains(reached.value.node())) continue;
    if (category == Category::disputed) {
      const Doubt doubt{
          reached.value, "no second opinion agreed", {}, state.keep(std::string(rest))};
      state.add_doubt(category, *value, doubt, options.doubts);
    } else if (!options.source && rest.empty()) {
      state.add_doubt(category, *value, grounding::doubt_of(reached.value, false), options.doubts);
    }
  }
}

inline constexpr FinalCheck check{
    .applies = [](const Options& options) { return !options.journalled_doubts.empty(); },
    .run = run,
};

}  // namespace holdform::diagnosis::journalled_doubts
