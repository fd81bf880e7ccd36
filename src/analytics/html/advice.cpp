// Each piece of advice, with its evidence and the way to act on it.
#include <span>

#include "html/parts.hpp"
#include "json/writer.hpp"

namespace holdform::html {
namespace {

constexpr std::size_t advice_shown = 3;
constexpr std::size_t evidence_shown = 3;

void write_saving(Html& html, const advice::Item& item) {
  const auto saving = html.open("p", "saving");
  html.leaf("small", "", item.proven || item.saved == 0 ? "saves" : "saves up to");
  html.leaf("b", "", grouped(item.saved));
  html.leaf("small", "", item.saved == 1 ? "attempt" : "attempts");
  html.leaf("span", "place", name(item.place));
}

void write_evidence(Html& html, std::span<const advice::Line> lines) {
  const auto list = html.open("ul");
  for (const advice::Line& line : lines) {
    const auto entry = html.open("li");
    html.text(line.text);
    if (line.sent.empty()) continue;
    html.text(": ");
    html.leaf("code", "", line.sent);
  }
}

void write_diff(Html& html, const std::vector<advice::Change>& edits) {
  if (edits.empty()) return;
  const auto diff = html.open("div", "diff");
  std::string last_place;
  for (const advice::Change& change : edits) {
    const std::string place = (change.schema.empty() ? "" : change.schema + " ") +
                              (change.pointer.empty() ? "(top level)" : change.pointer);
    if (place != last_place) html.leaf("span", "", place);
    last_place = place;
    const std::string key = json::quoted(change.keyword) + ": ";
    if (!change.before.empty()) html.leaf("del", "", "- " + key + change.before);
    html.leaf("ins", "", "+ " + key + change.after);
  }
}

void write_step(Html& html, const statistics::NextStep& step) {
  html.leaf("p", "step", step.text);
  if (step.commands.empty()) return;
  const auto commands = html.open("div", "commands");
  for (const std::string& command : step.commands) html.leaf("code", "", command);
}

void write_item(Html& html, const advice::Item& item, const statistics::Report& report,
                const std::optional<statistics::Invocation>& invocation) {
  std::string causes;
  for (const std::string& category : statistics::categories_of(item)) causes += category + " ";
  const auto card = html.open("article", "card item", {{"data-causes", causes}});
  write_saving(html, item);
  const auto body = html.open("div");
  html.leaf("h3", "", item.action);
  if (const auto* const spend =
          report.total.money ? report.total.money->saved_by(item.kind) : nullptr) {
    html.leaf("p", "step spend", "Those attempts took " + spend_text(*spend) + ".");
  }
  const std::span<const advice::Line> lines = item.evidence;
  // Folding one line away would save no room.
  const std::size_t shown = lines.size() > evidence_shown + 1 ? evidence_shown : lines.size();
  write_evidence(html, lines.first(shown));
  if (shown < lines.size()) {
    const auto more = html.open("details", "more evidence");
    html.leaf("summary", "", "More evidence");
    write_evidence(html, lines.subspan(shown));
  }
  write_diff(html, item.changes);
  write_step(html, statistics::next_step(item, report, invocation));
}

}  // namespace

void write_advice(Html& html, const statistics::Report& report,
                  const std::optional<statistics::Invocation>& invocation) {
  if (report.advice.empty()) return;
  const auto section = html.open("section", "", {{"id", "advice"}});
  write_heading(html, "What to change",
                "Ranked by the attempts saved. An attempt counts only if nothing else would still "
                "fail it, given recovery.");
  write_folded(html, "items", report.advice.size(), advice_shown, [&](std::size_t index) {
    write_item(html, report.advice[index], report, invocation);
  });
}

}  // namespace holdform::html
