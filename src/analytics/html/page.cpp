#include "html/page.hpp"

#include "html/head.hpp"
#include "html/parts.hpp"
#include "text/wording.hpp"

namespace holdform::html {
namespace {

using statistics::Rate;
using statistics::Report;

constexpr std::size_t advice_shown = 5;

// The build turns page.css into a string literal.
constexpr Literal style_sheet =
#include <page.css.inc>
    ;

void write_tile(Html& html, std::string_view title, std::string_view value, std::string_view note) {
  const auto tile = html.open("div", "card");
  html.leaf("dt", "", title);
  const auto figure = html.open("dd");
  html.leaf("b", "", value);
  html.leaf("small", "", note);
}

void write_rate_tile(Html& html, std::string_view title, const Rate& rate) {
  write_tile(html, title, percent(rate.value), interval(rate));
}

void write_verdict(Html& html, const Report& report) {
  const statistics::Group& total = report.total;
  const auto header = html.open("header");
  html.leaf("p", "brand", "holdform · failure analysis");
  html.leaf("h1", "", statistics::headline(report));
  const auto tiles = html.open("dl", "tiles");
  write_tile(html, "Attempts", grouped(total.attempts),
             report.skipped > 0 ? counted(report.skipped, "record") + " skipped"
                                : grouped(total.of(Outcome::valid)) + " valid as sent");
  write_rate_tile(html, "Fail as sent", total.failure_rate);
  if (total.first && total.first->attempts < total.attempts) {
    write_rate_tile(html, "First attempts fail", total.first->failure_rate);
  }
  write_rate_tile(html, "Fail after recovery", total.residual_rate);
}

void write_item(Html& html, const advice::Item& item) {
  const auto card = html.open("article", "card item");
  {
    const auto saving = html.open("p", "saving");
    html.leaf("small", "", item.proven || item.saved == 0 ? "saves" : "saves up to");
    html.leaf("b", "", grouped(item.saved));
    html.leaf("span", "place", name(item.place));
  }
  const auto body = html.open("div");
  html.leaf("h3", "", item.action);
  const auto list = html.open("ul");
  for (const advice::Line& line : item.evidence) {
    const auto entry = html.open("li");
    html.text(line.text);
    if (line.sent.empty()) continue;
    html.text(": ");
    html.leaf("code", "", line.sent);
  }
}

void write_advice(Html& html, const Report& report) {
  if (report.advice.empty()) return;
  const auto section = html.open("section", "", {{"id", "advice"}});
  write_heading(html, "What to change",
                "Ranked by the attempts saved. An attempt counts only if nothing else would still "
                "fail it, given recovery.");
  write_folded(html, "items", report.advice.size(), advice_shown,
               [&](std::size_t index) { write_item(html, report.advice[index]); });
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
  write_heading(
      html, "Retries",
      counted(audit.chains, "chain") + " took " + counted(audit.attempts, "attempt") + "." +
          (audit.died_of.empty() ? ""
                                 : " Exhausted chains died of " + listed(audit.died_of) + "."));
  const auto tiles = html.open("dl", "tiles");
  write_tile(html, "Chains completed", grouped(audit.completed),
             grouped(audit.exhausted) + " exhausted");
  if (const auto attempts = audit.attempts_per_success()) {
    write_tile(html, "Attempts per success", percent_digits(*attempts / 100),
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
  if (!report.skips.empty()) html.text(" Skipped records: " + listed(report.skips) + ".");
  html.text(report.redacted ? " Response text is left out." : " This page quotes responses.");
}

}  // namespace

void write_report_head(Html& html, std::string_view title) {
  write_head(html, title, style_sheet);
}

std::string render(const Report& report) {
  Html html;
  write_report_head(html, "holdform: failure analysis");
  {
    const auto main = html.open("main");
    write_verdict(html, report);
    write_advice(html, report);
    write_groups(html, report);
    write_histograms(html, report);
    write_fields(html, report);
    if (report.retries) write_retries(html, *report.retries);
    write_method(html, report);
  }
  html.markup("\n</html>\n");
  return html.take();
}

}  // namespace holdform::html
