#include "terminal/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "statistics/timeline_report.hpp"

namespace holdform::terminal {

namespace {

constexpr std::size_t usual_changes = 4;

std::string duration_text(std::int64_t seconds) {
  const auto count = std::uint64_t(seconds);
  if (count % 86'400 == 0) return counted(count / 86'400, "day");
  if (count % 3600 == 0) return counted(count / 3600, "hour");
  return count % 60 == 0 ? counted(count / 60, "minute") : counted(count, "second");
}

std::string chart(const changes::Timeline& timeline, Palette palette) {
  constexpr std::string_view bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto& points = timeline.points;
  double highest = 0;
  for (const changes::Point& point : points) highest = std::max(highest, point.count.rate());
  std::string line = "  ";
  std::int64_t next = points.front().start;
  for (const changes::Point& point : points) {
    line.append(std::size_t((point.start - next) / timeline.step), ' ');
    line += bars[highest == 0 ? 0 : std::lround(7 * point.count.rate() / highest)];
    next = point.start + timeline.step;
  }
  const std::string legend =
      fmt::format("From {} to {}. A bar is {}, and the tallest is {} without a value.",
                  changes::minute_text(points.front().start), changes::minute_text(next),
                  duration_text(timeline.step), statistics::percent_text(highest));
  return line + "\n" + palette.paint(Tone::faint, paragraph(legend));
}

}  // namespace

std::string change_lines(const changes::Timeline& timeline, SummaryOptions options) {
  std::vector<const changes::Change*> shown;
  shown.reserve(timeline.changes.size());
  for (const changes::Change& change : timeline.changes) shown.push_back(&change);
  std::stable_sort(shown.begin(), shown.end(), [](const auto* left, const auto* right) {
    return std::abs(left->after.rate() - left->before.rate()) >
           std::abs(right->after.rate() - right->before.rate());
  });
  shown.resize(options.shown(shown.size(), usual_changes));
  std::sort(shown.begin(), shown.end());
  std::string text;
  for (const changes::Change* const change : shown) {
    text += options.palette.paint(change->is_rise() ? Tone::bad : Tone::good,
                                  paragraph(printable(statistics::sentence(*change))));
  }
  if (const std::size_t more = timeline.changes.size() - shown.size(); more > 0) {
    text += "--all shows " + counted(more, "smaller change") + ".\n";
  }
  return text;
}

std::string timeline_section(const changes::Timeline& timeline, Palette palette) {
  std::string text;
  if (timeline.points.size() > 1) {
    text = chart(timeline, palette);
    if (timeline.changes.empty()) text += "The rate varies no more than chance explains.\n";
  }
  for (const std::string& note : timeline.notes) text += paragraph(note);
  return text.empty() ? text : heading("Over time", palette) + text;
}

}  // namespace holdform::terminal
