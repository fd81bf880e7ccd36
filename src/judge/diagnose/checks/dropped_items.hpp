// An earlier answer was cut off or spread over calls, and this one has fewer items than that one
// already had. It may be valid, and yet the model has left data out, so it is still truncated.
#pragma once

#include <set>

#include "diagnose/checks/final_check.hpp"
#include "diagnose/cut_lists.hpp"
#include "diagnose/place_finder.hpp"

namespace holdform::diagnosis::dropped_items {

inline void run(VerdictState& state, const Options& options, std::optional<json::Value> value) {
  if (!value) return;
  PlaceFinder finder(*value);
  std::set<std::uint32_t> reported;
  for (const auto& [pointer, before] : options.cut_lists) {
    if (count_items(*value, pointer, state.recovery.program()).value_or(before) >= before) continue;
    const auto [reached, rest] = finder.follow(pointer);
    const auto node = std::uint32_t(reached.value.node() - value->node());
    if (!reported.insert(node).second) continue;
    const FixedMessage fixed{
        .text = rest.empty() ? "items are missing; an earlier answer already had "
                             : "items are missing from lists inside this; an earlier answer "
                               "already had ",
        .node = node,
        .items_before = before};
    state.records.push_back(
        {Category::truncated, false, true, reached.value.span(), fixed, *value});
  }
}

inline void write(json::Writer& out, const Options& options) {
  out.begin_object();
  for (const auto& [pointer, count] : options.cut_lists) out.key(pointer).integer(count);
  out.end_object();
}

inline void read(json::Value written, Options& options) {
  options.cut_lists.clear();
  for (const json::Member member : written.members()) {
    const std::int64_t count = member.value.to_integer().value_or(0);
    if (count > 0) options.cut_lists.emplace(member.name(), std::size_t(count));
  }
}

inline constexpr FinalCheck check{
    .applies = [](const Options& options) { return !options.cut_lists.empty(); },
    .run = run,
    .journal_key = "cut_lists",
    .write = write,
    .read = read,
};

}  // namespace holdform::diagnosis::dropped_items
