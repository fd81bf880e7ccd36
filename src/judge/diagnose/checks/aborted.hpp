// The server broke the generation off, so what it sent is not whole, however it looks: `12` may
// have been `1250`. Only a closed value with faults of its own keeps its verdict, since no further
// text could have mended those.
#pragma once

#include <algorithm>

#include "diagnose/checks/final_check.hpp"

namespace holdform::diagnosis::aborted {

inline void run(VerdictState& state, const Options& /*options*/, std::optional<json::Value> value) {
  const bool has_faults = !std::ranges::all_of(state.records, &Record::recovered);
  if (value && !value->is_number() && has_faults) return;
  std::erase_if(state.records, [](const Record& record) { return !record.recovered; });
  state.add_record(Category::truncated, false, value.value_or(json::Value()).span(),
                   "the generation was aborted, so the answer may not be whole");
}

inline constexpr FinalCheck check{
    .applies =
        [](const Options& options) {
          return options.finish == Finish::aborted && !options.early_fault;
        },
    .run = run,
};

}  // namespace holdform::diagnosis::aborted
