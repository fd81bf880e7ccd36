#include "terminal/summary.hpp"

#include <fmt/core.h>

#include <vector>

#include "advice/suggest.hpp"
#include "statistics/next_step.hpp"
#include "statistics/wording.hpp"
#include "terminal/accuracy.hpp"
#include "terminal/money.hpp"
#include "terminal/table.hpp"
#include "terminal/timeline.hpp"

namespace holdform::terminal {

namespace {

using statistics::Group;
using statistics::Report;

constexpr std::size_t usual_advice = 3;
constexpr std::size_t usual_evidence = 3;
constexpr std::size_t usual_groups = 10;

std::string count_cell(std::uint64_t count) {
  return count == 0 ? "-" : grouped(count);
}

std::string step_lines(const advice::Item& item, const Report& report, SummaryOptions options) {
  std::string text;
  const std::size_t shown = options.shown(item.changes.size(), usual_evidence);
  for (std::size_t at = 0; at < shown; ++at) {
    const advice::Change& change = item.changes[at];
    const std::string schema = change.schema.empty() ? "" : change.schema + " ";
    text += paragraph(printable(schema + describe(change)), "    > ");
  }
  const std::size_t left = item.changes.size() - shown;
  const std::string more = left == 0 ? "" : "And " + counted(left, "more change") + ". ";
  return text + paragraph(more + statistics::next_step(item, report).text, "    > ");
}

std::string advice_section(const Report& report, SummaryOptions options) {
  const std::vector<advice::Item>& items = report.advice;
  if (items.empty()) return {};
  const std::size_t shown = options.shown(items.size(), usual_advice);
  std::string text = heading("What to change", options.palette, shown, items.size());
  for (std::size_t index = 0; index < shown; ++index) {
    const advice::Item& item = items[index];
    const auto* const saving =
        report.total.money ? report.total.money->saved_by(item.kind) : nullptr;
    const std::string action =
        fmt::format("{} [{}; saves {}{}{}]", item.action, name(item.place),
                    item.proven ? "" : "up to ", counted(item.saved, "attempt"),
                    saving != nullptr ? " and " + statistics::spend_text(*saving) : "");
    text += paragraph(printable(action), fmt::format("{:>2}. ", index + 1));
    for (std::size_t at = 0; at < options.shown(item.evidence.size(), usual_evidence); ++at) {
      const advice::Line& line = item.evidence[at];
      text +=
          paragraph(printable(line.text + (line.sent.empty() ? "" : ": ") + line.sent), "    - ");
    }
    text += step_lines(item, report, options);
  }
  return text;
}

std::string interval_note(const Group& total) {
  if (total.clusters == 0) return "In brackets: 95% Wilson intervals.";
  return fmt::format("In brackets: 95% intervals, clustered by {}{}.",
                     counted(total.clusters, "question"),
                     total.clusters < statistics::few_clusters ? ", too few to rely on" : "");
}

std::string rate_section(const Report& report, Palette palette) {
  const Group& total = report.total;
  std::vector<Row> rows = {{"", "n", "Not valid as sent", "No value"},
                           {"All attempts", grouped(total.attempts),
                            with_interval(total.failure_rate), with_interval(total.residual_rate)}};
  if (total.first) {
    rows.push_back({"First attempts", grouped(total.first->attempts),
                    with_interval(total.first->failure_rate),
                    with_interval(total.first->residual_rate)});
  }
  std::vector<statistics::Named> outcomes;
  for (std::size_t index = 0; index < outcome_count; ++index) {
    if (total.outcomes[index] == 0) continue;
    outcomes.push_back({std::string(name(Outcome(index))), total.outcomes[index]});
  }
  return "\n" + render_table(rows, palette) +
         paragraph("Outcomes: " + listed(outcomes) + "." + skip_note(report.skips) +
                   printable(report.selection.note())) +
         palette.paint(Tone::faint, paragraph(interval_note(total)));
}

std::string category_section(const Group& total, Palette palette) {
  if (total.categories.empty()) return {};
  std::vector<Row> rows = {{"Category", "Primary", "Share of failures", "Cause", "Any", "Hidden"}};
  for (const statistics::CategoryRow& row : total.categories) {
    rows.push_back({row.name, count_cell(row.primary),
                    row.primary == 0 ? "-" : with_interval(row.share), count_cell(row.cause),
                    count_cell(row.any), count_cell(row.hidden)});
  }
  constexpr std::string_view legend =
      "Primary: stands for the response. Cause: why it has no value. Any: found at all.\n"
      "Hidden: parsing and then validating would not have reported it.\n";
  std::string text = "\n" + render_table(rows, palette) + palette.paint(Tone::faint, legend);
  if (const std::uint64_t fenced = total.fenced_pure + total.fenced_compound; fenced > 0) {
    text += fmt::format("Of {}, {} had another fault too.\n", counted(fenced, "fenced response"),
                        grouped(total.fenced_compound));
  }
  return text;
}

std::string retry_section(const statistics::RetryAudit& audit, Palette palette) {
  std::string text = heading("Retries", palette);
  const auto add = [&](const std::string& sentence) { text += paragraph(sentence, "  - "); };
  const auto cost = audit.attempts_per_success();
  add(fmt::format("{}: {} completed, {} exhausted{}.", counted(audit.chains, "chain"),
                  grouped(audit.completed), grouped(audit.exhausted),
                  cost ? "; " + statistics::hundredths_text(*cost) + " attempts per success" : ""));
  if (audit.exhausted > 0) add("Exhausted chains died of: " + listed(audit.died_of) + ".");
  if (audit.messages > 0) {
    add(fmt::format("{} of {} left out a violation.", grouped(audit.messages_incomplete),
                    counted(audit.messages, "retry message")));
  }
  if (audit.retried > audit.messages) {
    add(fmt::format("An estimate, with no feedback in the log: {} of {} left out a violation.",
                    grouped(audit.estimated_incomplete),
                    counted(audit.retried - audit.messages, "retry message")));
  }
  if (audit.calls_saved > 0) {
    add("Recovery would have saved " + counted(audit.calls_saved, "call") + ".");
  }
  return text;
}

std::string group_section(const Report& report, SummaryOptions options) {
  if (report.groups.size() < 2) return {};
  std::vector<const Group*> groups = statistics::worst_first(report.groups);
  const GroupLabels labels(report.by, groups);
  groups.resize(options.shown(groups.size(), usual_groups));

  const bool with_first = report.total.first.has_value();
  std::vector<Row> rows = {{labels.title(), "n", "Not valid", "No value", "Top cause"}};
  if (with_first) rows[0].insert(rows[0].begin() + 2, "First");
  for (const Group* const group : groups) {
    const statistics::CategoryRow* const cause = statistics::leading_cause(*group);
    Row row = {labels.of(*group), grouped(group->attempts),
               statistics::percent_text(group->failure_rate.value),
               with_interval(group->residual_rate), cause != nullptr ? cause->name : "-"};
    if (with_first) {
      row.insert(row.begin() + 2,
                 group->first ? statistics::percent_text(group->first->failure_rate.value) : "-");
    }
    rows.push_back(std::move(row));
  }
  return heading("Groups, worst first", options.palette, groups.size(), report.groups.size()) +
         render_table(rows, options.palette) +
         (with_first
              ? options.palette.paint(Tone::faint, "First: not valid at the first attempt.\n")
              : "");
}

}  // namespace

std::string render_summary(const Report& report, SummaryOptions options) {
  const Palette palette = options.palette;
  return palette.paint(Tone::strong, paragraph(statistics::headline(report))) +
         (report.timeline ? change_lines(*report.timeline, options) : "") +
         advice_section(report, options) + rate_section(report, palette) +
         (report.timeline ? timeline_section(*report.timeline, palette) : "") +
         accuracy_section(report, options) + category_section(report.total, palette) +
         field_section("Where it fails", report.fields, options) +
         (report.retries ? retry_section(*report.retries, palette) : "") +
         group_section(report, options) + money_section(report, options);
}

}  // namespace holdform::terminal
