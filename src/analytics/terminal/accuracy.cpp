#include "terminal/accuracy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "terminal/table.hpp"

namespace holdform::terminal {

namespace {

using statistics::Accuracy;

constexpr std::size_t usual_scored_groups = 10;
constexpr std::size_t usual_scored_fields = 5;

std::string share_cell(const statistics::Rate& rate, std::uint64_t trials) {
  return trials == 0 ? "-" : with_interval(rate);
}

std::string doubt_sentence(const Accuracy& accuracy) {
  if (!accuracy.doubts) return {};
  const statistics::DoubtEffect& doubts = *accuracy.doubts;
  return paragraph(fmt::format("Over all attempts, doubts caught {} of {} and cost {} of {}.{}",
                               grouped(doubts.caught), counted(doubts.wrong, "wrong value"),
                               grouped(doubts.cost), counted(doubts.right, "right one"),
                               doubts.withheld == 0
                                   ? ""
                                   : " The answers that they rejected held " +
                                         counted(doubts.withheld, "right value") + "."));
}

std::string scored_groups(const statistics::Report& report, SummaryOptions options) {
  std::vector<const statistics::Group*> groups;
  for (const statistics::Group& group : report.groups) {
    if (group.accuracy && group.accuracy->records > 0) groups.push_back(&group);
  }
  if (groups.size() < 2) return {};
  // By the high end, so that one mistake in one value does not lead.
  std::ranges::stable_sort(groups, {}, [](const statistics::Group* group) {
    return group->accuracy.value_or(Accuracy()).rate.high;
  });
  const GroupLabels labels(report.by, groups);
  const std::size_t shown = options.shown(groups.size(), usual_scored_groups);
  std::vector<Row> rows = {accuracy_titles(labels.title())};
  for (std::size_t at = 0; at < shown; ++at) {
    rows.push_back(accuracy_row(labels.of(*groups[at]), groups[at]->accuracy.value_or(Accuracy())));
  }
  return heading("Accuracy by group, worst first", options.palette, shown, groups.size()) +
         render_table(rows, options.palette);
}

std::string mistake_lines(const statistics::Mistake& mistake, Palette palette) {
  const std::size_t width = page_width - example_indent.size();
  std::string text = fmt::format(
      "{}{}\n", example_indent,
      palette.paint(Tone::faint, origin_of({mistake.id, mistake.file, mistake.line}, width)));
  if (mistake.got.empty()) return text;
  const auto add = [&](std::string_view label, const std::string& value, Tone tone) {
    text += fmt::format("{}{:<9}{}\n", example_indent, label,
                        palette.paint(tone, keep_start(printable(value), width - 9)));
  };
  add("got", mistake.got, Tone::bad);
  add("expected", mistake.expected, Tone::good);
  return text;
}

std::string scored_fields(const statistics::Scoring& scoring, SummaryOptions options) {
  const auto faulty = std::size_t(std::ranges::count_if(
      scoring.fields, [](const auto& row) { return row.values.mistakes() > 0; }));
  if (faulty == 0) return {};
  const std::size_t shown = options.shown(faulty, usual_scored_fields);
  std::string text = heading("Where values are not right", options.palette, shown, faulty);
  for (std::size_t at = 0; at < shown; ++at) {
    const statistics::FieldAccuracy& row = scoring.fields[at];
    const std::string place = (row.schema.empty() ? "" : row.schema + " ") +
                              (row.field.empty() ? "(whole answer)" : row.field);
    text += paragraph(
        fmt::format("{}: {} right; {}", printable(place), with_interval(row.rate),
                    listed(statistics::most_frequent_first({{"wrong", row.values.wrong},
                                                            {"missed", row.values.missed},
                                                            {"invented", row.values.invented}}))),
        fmt::format("{:>6}  ", grouped(row.values.mistakes())));
    if (!row.examples.empty()) text += mistake_lines(row.examples.front(), options.palette);
  }
  return text;
}

}  // namespace

Row accuracy_row(std::string label, const Accuracy& accuracy) {
  const statistics::Scores& values = accuracy.values;
  return {std::move(label),         share_cell(accuracy.rate, values.all()),
          grouped(values.wrong),    grouped(values.missed),
          grouped(values.invented), share_cell(accuracy.perfect_rate, accuracy.records)};
}

Row accuracy_titles(std::string label) {
  return {std::move(label), "Right", "Wrong", "Missed", "Invented", "Perfect"};
}

std::string accuracy_section(const statistics::Report& report, SummaryOptions options) {
  if (!report.scoring || !report.total.accuracy) return {};
  const Accuracy& total = *report.total.accuracy;
  return heading("Accuracy", options.palette) +
         paragraph(fmt::format("Right: {} of {}. Perfect: {} of {}.", grouped(total.values.right),
                               counted(total.values.all(), "value"), grouped(total.perfect),
                               counted(total.records, "record"))) +
         render_table({accuracy_titles(""), accuracy_row("All", total)}, options.palette) +
         doubt_sentence(total) + scored_groups(report, options) +
         scored_fields(*report.scoring, options);
}

std::string accuracy_section(const statistics::Comparison& comparison, SummaryOptions options) {
  const statistics::Shift& total = comparison.total;
  if (!comparison.scoring || !total.before.accuracy || !total.after.accuracy) return {};
  return heading("Accuracy", options.palette) +
         render_table({accuracy_titles(""), accuracy_row("Before", *total.before.accuracy),
                       accuracy_row("After", *total.after.accuracy)},
                      options.palette) +
         doubt_sentence(*total.after.accuracy) + scored_fields(*comparison.scoring, options);
}

}  // namespace holdform::terminal
