// Token masks closed a string or the whole answer at a limit, against the model's choice. The text
// is valid, and yet may be cut short, so the response is truncated.
#pragma once

#include <algorithm>
#include <span>

#include "diagnose/checks/final_check.hpp"
#include "diagnose/forced_json.hpp"
#include "diagnose/place_finder.hpp"

namespace holdform::diagnosis::forced_close {

inline FixedMessage message_for(const Forced& place) {
  for (const FixedMessage& known :
       {FixedMessage{.text =
                         "the token cap forced the answer to close here, so it may be incomplete; "
                         "write less, so that all of it fits",
       .limit = "max_tokens"},
        FixedMessage{.text = "this string was cut off by its maxLength; write a shorter one",
        .limit = "maxLength"},
        FixedMessage{.text =
                         "this string was cut off by the length that its pattern allows; write a "
                         "shorter one",
        .limit = "pattern"}}) {
    if (known.limit == place.limit) return known;
  }
  return {"a limit cut this value off; write a shorter one"};
}

/// Records a truncation at each place in `value`, or at as much of its pointer as `value` has.
inline void run(VerdictState& state, const Options& options, std::optional<json::Value> value) {
  auto& records = state.records;
  const auto is_refusal = [](const Record& record) { return record.category == Category::refusal; };
  if (std::any_of(records.begin(), records.end(), is_refusal)) return;
  // These could only say, less exactly, that something is missing.
  std::erase_if(records, [](const Record& record) { return is_response_level(record.category); });

  const json::Value root = value.value_or(json::Value());
  PlaceFinder finder(root);
  const std::span places(options.forced);
  for (const Forced& place : places.first(std::min(places.size(), max_findings))) {
    const json::Value reached = finder.follow(place.pointer).member.value;
    FixedMessage fixed = message_for(place);
    if (value) fixed.node = std::uint32_t(reached.node() - root.node());
    // A plain validator finds nothing wrong with such a value.
    records.push_back({Category::truncated, false, value.has_value(), reached.span(), fixed, root});
  }
}

inline constexpr FinalCheck check{
    .applies = [](const Options& options) { return !options.forced.empty(); },
    .run = run,
    .journal_key = "forced",
    .write = [](json::Writer& out, const Options& options) { write_forced(out, options.forced); },
    .read = [](json::Value written, Options& options) { options.forced = read_forced(written); },
};

}  // namespace holdform::diagnosis::forced_close
