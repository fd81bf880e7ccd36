// A null that stands for a needed field is the model's last word, and is not asked about again. So
// it must be sure that the null is the answer. In `{"total": null} {"total": 12}`, or in a value
// that the token masks closed early, it is not, and the other fault decides the outcome.
#pragma once

#include <algorithm>

#include "diagnose/checks/final_check.hpp"

namespace holdform::diagnosis::not_found {

inline bool leaves_answer_unsure(const Record& record) {
  const Layer layer = layer_of(record.category);
  return record.withholds_value() && (layer < Layer::value || layer == Layer::undecided);
}

inline void run(VerdictState& state, const Options& /*options*/,
                std::optional<json::Value> /*value*/) {
  if (std::ranges::none_of(state.records, leaves_answer_unsure)) return;
  std::erase_if(state.records,
                [](const Record& record) { return record.category == Category::not_found; });
}

inline constexpr FinalCheck check{
    .applies = [](const Options& options) { return options.null_is_unstated(); },
    .run = run,
    .journal_key = "with_source",
    .write = [](json::Writer& out, const Options& /*options*/) { out.boolean(true); },
    .read = [](json::Value written, Options& options) { options.had_source = written.is_true(); },
};

}  // namespace holdform::diagnosis::not_found
