#include "parts/merge.hpp"

#include <bitset>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "diagnose/verdict_state.hpp"
#include "parts/merged_value.hpp"

namespace holdform::parts {
namespace {

/// In the whole source a value may stand many times, and only its part knows which was meant.
void keep_places(diagnosis::VerdictState& state, const MergedValue& merged) {
  for (auto& [value, place] : state.located) {
    const auto known = merged.places.find(value.span().end);
    if (known != merged.places.end()) place = known->second;
  }
}

void add_doubts(diagnosis::VerdictState& state, json::Value root, const MergedValue& merged,
                Doubts policy) {
  std::set<std::tuple<const json::detail::Node*, Category, std::string_view>> listed;
  for (const diagnosis::Record& record : state.records) {
    const diagnosis::Doubt* const doubt = record.doubt();
    if (doubt != nullptr) listed.emplace(doubt->place.node(), record.category, doubt->rest);
  }
  for (std::size_t index = 0; index < root.node()->extent(); ++index) {
    const json::Value value(root.node() + index);
    for (auto [entry, end] = merged.doubts.equal_range(value.span().end); entry != end; ++entry) {
      const MergedValue::Doubt& doubt = entry->second;
      if (!listed.emplace(value.node(), doubt.category, doubt.rest).second) continue;
      state.add_doubt(
          doubt.category, root,
          {value, state.keep(doubt.text), state.keep(doubt.advice), state.keep(doubt.rest)},
          policy);
    }
  }
}

/// The first of each category stands for the others, which are in the journal.
void add_recoveries(diagnosis::VerdictState& state, std::span<const Verdict* const> answers) {
  std::bitset<category_count> listed;
  for (std::size_t index = 0; index < answers.size(); ++index) {
    for (const Finding& finding : answers[index]->findings()) {
      if (!finding.recovered() || listed[std::size_t(finding.category())]) continue;
      listed.set(std::size_t(finding.category()));
      const std::string part = std::to_string(index + 1);
      state.add_record(finding.category(), true, {},
                       state.keep("in part " + part + ", " + finding.message()));
    }
  }
}

}  // namespace

Verdict merge(const Schema& schema, std::span<const Part> parts,
              std::span<const Verdict* const> answers, const diagnosis::Options& options,
              std::string* merged) {
  std::vector<Answer> placed;
  placed.reserve(parts.size());
  for (std::size_t index = 0; index < parts.size(); ++index) {
    placed.emplace_back(index, parts[index], *answers[index]);
  }
  MergedValue value = merge_values(schema, placed, options.source.value().text());

  diagnosis::Options judging{.strict = options.strict,
                             .accept = options.accept,
                             .finish = Finish::stop,
                             .rules_when_strict = options.rules_when_strict,
                             .rule_variables = options.rule_variables};
  judging.source = options.source;
  judging.doubts = options.doubts;
  judging.arbiter = options.arbiter;
  Verdict verdict = diagnose(schema, value.text, judging);

  diagnosis::VerdictState& state = verdict.state();
  keep_places(state, value);
  if (state.judged) add_doubts(state, *state.judged, value, options.doubts);
  add_recoveries(state, answers);
  state.findings.clear();
  state.close(state.judged);
  if (merged != nullptr) *merged = std::move(value.text);
  return verdict;
}

}  // namespace holdform::parts
