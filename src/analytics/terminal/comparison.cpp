#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "statistics/wording.hpp"
#include "terminal/accuracy.hpp"
#include "terminal/money.hpp"
#include "terminal/summary.hpp"
#include "terminal/table.hpp"

namespace holdform::terminal {

namespace {

using statistics::Shift;

constexpr std::size_t usual_shifts = 10;

std::string leader_sentence(const Shift& total) {
  const statistics::CategoryRow* const before = statistics::leading_cause(total.before);
  const statistics::CategoryRow* const after = statistics::leading_cause(total.after);
  if (after == nullptr) return "Every response now has a value.";
  const std::string_view now = statistics::words_for(after->name).clause;
  if (before != nullptr && before->name == after->name) {
    return fmt::format("The leading cause is still that {}.", now);
  }
  if (before == nullptr) return fmt::format("The leading cause is now that {}.", now);
  return fmt::format("The leading cause is now that {}; before, {}.", now,
                     statistics::words_for(before->name).clause);
}

std::string before_and_after(const Shift& total, Palette palette) {
  std::vector<Row> rows = {{"", "Before", "After"},
                           {"Not valid as sent", with_interval(total.before.failure_rate),
                            with_interval(total.after.failure_rate)},
                           {"No value", with_interval(total.before.residual_rate),
                            with_interval(total.after.residual_rate)}};
  using Cause = std::pair<std::string, std::pair<std::uint64_t, std::uint64_t>>;
  std::map<Cause::first_type, Cause::second_type> by_name;
  for (const auto& row : total.after.categories) by_name[row.name].first = row.cause;
  for (const auto& row : total.before.categories) by_name[row.name].second = row.cause;
  std::vector<Cause> causes(by_name.begin(), by_name.end());
  std::stable_sort(causes.begin(), causes.end(), [](const Cause& left, const Cause& right) {
    return left.second > right.second;
  });
  for (const auto& [category, counts] : causes) {
    const auto [after, before] = counts;
    if (before + after > 0) rows.push_back({"  " + category, grouped(before), grouped(after)});
  }
  return "\n" + render_table(rows, palette);
}

std::string shift_section(const statistics::Comparison& comparison, SummaryOptions options) {
  std::vector<const statistics::Group*> groups;
  std::vector<const Shift*> changed;
  for (const Shift& shift : comparison.groups) {
    groups.push_back(&shift.before);
    if (shift.fixed + shift.broken > 0) changed.push_back(&shift);
  }
  if (groups.size() < 2 || changed.empty()) return {};
  std::stable_sort(changed.begin(), changed.end(), [](const Shift* left, const Shift* right) {
    return std::pair(left->broken, left->fixed) > std::pair(right->broken, right->fixed);
  });
  const std::size_t shown = options.shown(changed.size(), usual_shifts);
  const GroupLabels labels(comparison.by, groups);
  std::vector<Row> rows = {{labels.title(), "n", "Fixed", "Broken", "No value now"}};
  for (std::size_t index = 0; index < shown; ++index) {
    const Shift& shift = *changed[index];
    rows.push_back({labels.of(shift.before), grouped(shift.before.attempts), grouped(shift.fixed),
                    grouped(shift.broken), with_interval(shift.after.residual_rate)});
  }
  return heading("Groups that changed", options.palette, shown, changed.size()) +
         render_table(rows, options.palette);
}

}  // namespace

std::string render_comparison(const statistics::Comparison& comparison, SummaryOptions options) {
  const Shift& total = comparison.total;
  const std::string verdict = fmt::format(
      "Of {}, the new schema fixes {} and breaks {}. {}{}",
      counted(total.before.attempts, "response"), grouped(total.fixed), grouped(total.broken),
      leader_sentence(total), skip_note(comparison.skips) + printable(comparison.selection.note()));
  return options.palette.paint(Tone::strong, paragraph(verdict)) +
         before_and_after(total, options.palette) + accuracy_section(comparison, options) +
         field_section("Broken", comparison.broken_fields, options) +
         field_section("Fixed", comparison.fixed_fields, options) +
         shift_section(comparison, options) + money_section(total, options.palette);
}

}  // namespace holdform::terminal
