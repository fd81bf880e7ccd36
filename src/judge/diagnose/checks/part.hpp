// An answer about one part of a long source may lack what stands in another part. Whether a field
// is missing is decided once the answers are merged.
#pragma once

#include <algorithm>

#include "diagnose/checks/final_check.hpp"

namespace holdform::diagnosis::part {

/// A row is whole or says with null what it lacks. An object with a key of its own, such as
/// `{"error": ...}`, is no answer, and must not pass for a part without items.
inline bool may_lack_fields(const VerdictState& state, const Record& record) {
  const schema::Violation* const violation = record.violation();
  if (record.category != Category::missing_field || violation == nullptr) return false;
  const auto members = violation->instance.members();
  const bool is_row =
      state.path(record, true) != state.path(record, false) &&
      std::none_of(members.begin(), members.end(), [](auto m) { return m.value.is_array(); });
  return !is_row && std::all_of(members.begin(), members.end(), [&](json::Member member) {
    return state.recovery.program().declares(member.name());
  });
}

inline void run(VerdictState& state, const Options& /*options*/,
                std::optional<json::Value> /*value*/) {
  std::erase_if(state.records, [&](const Record& record) {
    return record.category == Category::not_found || may_lack_fields(state, record);
  });
}

inline constexpr FinalCheck check{
    .applies = [](const Options& options) { return options.is_part; },
    .run = run,
    .journal_key = "is_part",
    .write = [](json::Writer& out, const Options& /*options*/) { out.boolean(true); },
    .read = [](json::Value written, Options& options) { options.is_part = written.is_true(); },
};

}  // namespace holdform::diagnosis::part
