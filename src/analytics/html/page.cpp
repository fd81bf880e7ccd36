#include "html/page.hpp"

#include "html/head.hpp"
#include "html/parts.hpp"
#include "statistics/timeline_report.hpp"
#include "statistics/wording.hpp"
#include "text/wording.hpp"

namespace holdform::html {
namespace {

using statistics::Report;

// The build turns these files into string literals.
constexpr Literal style_sheet =
#include <page.css.inc>
    ;
constexpr Literal script =
#include <script.inc>
    ;
constexpr std::string_view script_hash =
#include <script_hash.inc>
    ;

constexpr std::size_t changes_at_top = 3;

bool has_changes(const Report& report) {
  return report.timeline && !report.timeline->changes.empty();
}

void write_incidents(Html& html, const std::vector<changes::Change>& found) {
  for (std::size_t index = 0; index < std::min(found.size(), changes_at_top); ++index) {
    html.leaf("p", found[index].is_rise() ? "finding bad" : "finding good",
              statistics::sentence(found[index]));
  }
  if (found.size() <= changes_at_top) return;
  html.leaf("p", "note",
            "The chart has " + counted(found.size() - changes_at_top, "later change") + ".");
}

void write_verdict(Html& html, const Report& report) {
  const statistics::Group& total = report.total;
  const auto header = html.open("header");
  html.leaf("p", "brand", "holdform · failure analysis");
  html.leaf("h1", "", statistics::headline(report));
  if (const std::string note = report.selection.note(); !note.empty())
    html.leaf("p", "selection", note);
  if (has_changes(report)) write_incidents(html, report.timeline->changes);
  const auto tiles = html.open("dl", "tiles");
  write_tile(html, "Attempts", grouped(total.attempts),
             report.skipped > 0 ? counted(report.skipped, "record") + " skipped"
                                : grouped(total.of(Outcome::valid)) + " valid as sent");
  write_rate_tile(html, "Not valid as sent", total.failure_rate);
  write_rate_tile(html, "Lost after recovery", total.residual_rate);
  if (total.first && total.first->attempts < total.attempts) {
    write_rate_tile(html, "Lost at the first try", total.first->residual_rate);
  }
  if (total.accuracy && total.accuracy->values.all() > 0) {
    write_rate_tile(html, "Right values", total.accuracy->rate);
    write_rate_tile(html, "Perfect records", total.accuracy->perfect_rate);
  }
  if (!total.money) return;
  const statistics::Spend& spent = total.money->spent;
  const statistics::Spend& lost = total.money->lost;
  // An unknown loss must not read as none.
  const bool is_none_lost = total.residual() == 0;
  if (spent.with_cost > 0 && (lost.with_cost > 0 || is_none_lost)) {
    write_tile(html, "Cost lost", amount_text(lost.cost), "of " + amount_text(spent.cost));
  } else if (spent.with_tokens > 0 && (lost.with_tokens > 0 || is_none_lost)) {
    write_tile(html, "Tokens lost", grouped(lost.tokens()), "of " + grouped(spent.tokens()));
  }
}

/// The script fills in the groups, and shows the bar.
void write_filter(Html& html, const Report& report) {
  const auto bar = html.open("div", "", {{"id", "filter"}, {"role", "search"}, {"hidden", ""}});
  html.markup(
      R"(<input id="search" type="search" placeholder="Search fields, examples and prompts" aria-label="Search">)"
      R"(<select id="group" aria-label="Group"><option value="">All groups</option></select>)");
  {
    const auto causes = html.open("select", "", {{"id", "cause"}, {"aria-label", "Cause"}});
    html.markup(R"(<option value="">All causes</option>)");
    for (const statistics::CategoryRow& row : by_cause(report.total)) {
      html.leaf("option", "", title_of(row.name), {{"value", row.name}});
    }
  }
  html.markup(
      R"(<button id="clear" type="button">Clear</button><small id="matches" role="status"></small>)");
}

std::string listed(const std::vector<statistics::Named>& entries) {
  std::string list;
  for (const statistics::Named& entry : entries) {
    text::append_listed(list, entry.name + " (" + grouped(entry.count) + ")");
  }
  return list;
}

void write_retries(Html& html, const statistics::RetryAudit& audit) {
  const auto section = html.open("section", "", {{"id", "retries"}});
  std::vector<statistics::Named> causes = audit.died_of;
  for (statistics::Named& cause : causes) cause.name = statistics::words_for(cause.name).clause;
  write_heading(html, "Retries",
                counted(audit.chains, "chain") + " took " + counted(audit.attempts, "attempt") +
                    "." +
                    (causes.empty() ? "" : " Chains ran out because " + listed(causes) + "."));
  const auto tiles = html.open("dl", "tiles");
  write_tile(html, "Chains completed", grouped(audit.completed),
             grouped(audit.exhausted) + " exhausted");
  if (const auto attempts = audit.attempts_per_success()) {
    write_tile(html, "Attempts per success", statistics::hundredths_text(*attempts),
               "exhausted chains included");
  }
  if (audit.messages > 0) {
    write_tile(html, "Incomplete messages", grouped(audit.messages_incomplete),
               "of " + grouped(audit.messages) + " left out a violation");
  }
  if (audit.retried > audit.messages) {
    write_tile(html, "Incomplete, estimated", grouped(audit.estimated_incomplete),
               "of " + counted(audit.retried - audit.messages, "unlogged message"));
  }
  write_tile(html, "Needless calls", grouped(audit.calls_saved), "recovery would have saved");
}

void write_method(Html& html, const Report& report) {
  const auto footer = html.open("footer", "note");
  html.text(report.total.failure_rate.method == "wilson"
                ? "Ranges are 95% Wilson intervals, which take attempts to be independent."
                : "Ranges are 95% intervals from a bootstrap over questions, or Wilson intervals "
                  "where a group allows none.");
  if (report.total.accuracy && report.total.accuracy->rate.method != "wilson") {
    html.text(" Those of accuracy allow for values that go wrong together.");
  }
  if (!report.skips.empty()) html.text(" Skipped records: " + listed(report.skips) + ".");
  if (report.total.money) html.text(" " + left_out_text(*report.total.money));
  html.text(report.redacted
                ? " Prompts and responses are left out."
                : " This page quotes responses, and their prompts if the log has them.");
}

}  // namespace

void write_report_head(Html& html, std::string_view title) {
  write_head(html, title, style_sheet);
}

std::string render(const Report& report, const std::optional<statistics::Invocation>& invocation) {
  Html html;
  write_head(html, "holdform: failure analysis", style_sheet, script_hash);
  {
    const auto main = html.open("main");
    write_verdict(html, report);
    write_filter(html, report);
    if (has_changes(report)) write_timeline(html, report);
    write_advice(html, report, invocation);
    write_accuracy(html, report);
    write_groups(html, report);
    if (!has_changes(report)) write_timeline(html, report);
    write_fields(html, report);
    write_histograms(html, report);
    if (report.retries) write_retries(html, *report.retries);
    write_method(html, report);
  }
  write_script(html, script);
  html.markup("\n</html>\n");
  return html.take();
}

}  // namespace holdform::html
