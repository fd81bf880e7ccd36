// With second opinions, what none of them shares is `disputed`.
#pragma once

#include "diagnose/checks/final_check.hpp"
#include "diagnose/disputes.hpp"

namespace holdform::diagnosis::agreement {

inline constexpr FinalCheck check{
    .applies = [](const Options& options) { return !options.opinions.empty(); },
    .run =
        [](VerdictState& state, const Options& options, std::optional<json::Value> value) {
          if (value && state.offers_data()) add_disputes(state, *value, options);
        },
};

}  // namespace holdform::diagnosis::agreement
