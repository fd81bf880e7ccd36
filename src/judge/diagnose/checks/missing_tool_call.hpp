// The model had to call a tool, and wrote text. With one tool, a value in the text can mean only
// one thing, and is recovered. With several, to pick a tool for it would be a guess.
#pragma once

#include <algorithm>

#include "diagnose/checks/final_check.hpp"

namespace holdform::diagnosis::missing_tool_call {

inline void run(VerdictState& state, const Options& options, std::optional<json::Value> /*value*/) {
  const auto is_cut_or_refused = [](const Record& record) {
    return record.category == Category::refusal || record.category == Category::truncated;
  };
  if (std::any_of(state.records.begin(), state.records.end(), is_cut_or_refused)) return;
  const auto lacks_value = [](const Record& record) { return is_response_level(record.category); };
  const bool offers_value = std::erase_if(state.records, lacks_value) == 0;
  if (options.tools_offered > 1) {
    state.records.clear();
    state.add_record(Category::no_tool_call, false, {}, "exactly one of the tools must be called");
  } else {
    state.add_record(Category::no_tool_call, offers_value && !options.strict, {},
                     "the answer must be a call of the tool, and not text");
  }
}

inline constexpr FinalCheck check{
    .applies =
        [](const Options& options) { return options.tools_offered > 0 && !options.tool_call; },
    .run = run,
};

}  // namespace holdform::diagnosis::missing_tool_call
