// With a source, each string and number must be found in it. One that is not is `ungrounded`.
#pragma once

#include <algorithm>
#include <vector>

#include "diagnose/checks/final_check.hpp"
#include "diagnose/marked_scalars.hpp"
#include "evidence/locate.hpp"

namespace holdform::diagnosis::grounding {

/// A blank string claims nothing.
inline bool needs_evidence(const MarkedScalar& scalar, bool unless_marked) {
  const bool has_text = scalar.value.string().find_first_not_of(" \t\r\n") != std::string::npos;
  return (scalar.value.is_number() || has_text) && !scalar.is_choice &&
         scalar.grounded.value_or(unless_marked);
}

inline Doubt doubt_of(json::Value value, bool marked_only) {
  if (marked_only) return {value, "this is not in the user's messages; copy it from there"};
  const bool is_prose = std::ranges::count(value.string(), ' ') >= 3;
  return {value, "this is not in the source",
          is_prose ? "If the field is free text, exempt it with \"x-grounded\": false, or with "
                     "Free[str] in Python"
                   : ""};
}

inline void run(VerdictState& state, const Options& options, std::optional<json::Value> value) {
  state.source = options.source;
  if (!value || !state.offers_data()) return;
  std::vector<json::Value> leaves;
  for (const MarkedScalar& scalar : marked_scalars(state.recovery.program(), *value)) {
    if (needs_evidence(scalar, !options.marked_only)) leaves.push_back(scalar.value);
  }
  const auto places = evidence::locate(*options.source, *value, leaves);
  for (std::size_t index = 0; index < leaves.size(); ++index) {
    if (places[index]) {
      state.located.push_back({leaves[index], *places[index]});
    } else {
      state.add_doubt(Category::ungrounded, *value, doubt_of(leaves[index], options.marked_only),
                      options.doubts);
    }
  }
}

inline constexpr FinalCheck check{
    .applies = [](const Options& options) { return options.source.has_value(); },
    .run = run,
};

}  // namespace holdform::diagnosis::grounding
