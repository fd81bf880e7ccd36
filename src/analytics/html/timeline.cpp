// The share without a value over time, with its changes.
#include "html/parts.hpp"
#include "statistics/timeline_report.hpp"

namespace holdform::html {
namespace {

using changes::Change;
using changes::Timeline;

/// A column with fewer attempts says little, so it is pale and does not set the scale.
constexpr std::uint64_t few_attempts = 20;

class TimeChart {
 public:
  TimeChart(Html& html, const Timeline& timeline, double overall)
      : html_(html),
        timeline_(timeline),
        begin_(timeline.points.front().start),
        end_(timeline.points.back().start + timeline.step) {
    double most = overall;
    bool has_solid = false;
    for (const changes::Point& point : timeline.points) {
      if (point.count.attempts < few_attempts) continue;
      most = std::max(most, point.count.rate());
      has_solid = true;
    }
    for (const Change& change : timeline.changes) {
      most = std::max({most, change.before.rate(), change.after.rate()});
    }
    top_ = has_solid ? axis_end(most) : 1;
  }

  void write() {
    {
      const auto chart = html_.open(
          "div", "chart", {{"role", "img"}, {"aria-label", "Responses without a value over time"}});
      for (const double tick : {0.0, top_ / 2, top_}) {
        html_.leaf("small", "", tick_text(tick), {{"style", "bottom:" + css_share(tick / top_)}});
      }
      for (const changes::Point& point : timeline_.points) write_column(point);
      write_changes();
    }
    const auto axis = html_.open("div", "axis");
    html_.leaf("span", "", changes::minute_text(begin_));
    html_.leaf("span", "", changes::minute_text(end_));
  }

 private:
  [[nodiscard]] double place_of(std::int64_t time) const {
    return double(time - begin_) / double(end_ - begin_);
  }

  [[nodiscard]] std::string stretch(std::int64_t from, std::int64_t to) const {
    return "left:" + css_share(place_of(from)) +
           ";width:" + css_share(place_of(to) - place_of(from));
  }

  void write_column(const changes::Point& point) {
    const changes::Count count = point.count;
    html_.leaf("i", count.attempts < few_attempts ? "few" : "", "",
               {{"style", stretch(point.start, point.start + timeline_.step) +
                              ";height:" + css_share(count.rate() / top_)},
                {"title", changes::minute_text(point.start) + ": " + grouped(count.lost) + " of " +
                              grouped(count.attempts) + ", " + percent_text(count.rate())}});
  }

  void write_level(std::int64_t from, std::int64_t to, changes::Count count) {
    html_.leaf("span", "level", "",
               {{"style", stretch(from, to) + ";bottom:" + css_share(count.rate() / top_)}});
  }

  void write_changes() {
    std::int64_t steady_since = begin_;
    std::size_t number = 0;
    for (const Change& change : timeline_.changes) {
      write_level(steady_since, change.at, change.before);
      steady_since = change.until.value_or(change.at);
      const auto line =
          html_.open("span", "cap early", {{"style", "left:" + css_share(place_of(change.at))}});
      html_.leaf("b", "", grouped(++number));
    }
    if (number > 0) write_level(steady_since, end_, timeline_.changes.back().after);
  }

  Html& html_;
  const Timeline& timeline_;
  std::int64_t begin_;
  std::int64_t end_;
  double top_ = 1;
};

std::string figures_of(const Change& change) {
  const auto lost = [](changes::Count count) {
    return grouped(count.lost) + " of " + grouped(count.attempts);
  };
  std::string text = lost(change.before) + " before, and " + lost(change.after) + " after.";
  if (!change.explained_by) return text;
  const changes::Explanation& why = *change.explained_by;
  text += " With " + why.field + " " + statistics::key_text(why.value) + ": ";
  text += (why.before.attempts == 0 ? "no attempts" : lost(why.before)) + " before, and ";
  return text + (why.after.attempts == 0 ? "no attempts" : lost(why.after)) + " after.";
}

}  // namespace

void write_timeline(Html& html, const statistics::Report& report) {
  if (!report.timeline) return;
  const Timeline& timeline = *report.timeline;
  if (timeline.points.size() < 2 && timeline.notes.empty()) return;
  const auto section = html.open("section", "", {{"id", "timeline"}});
  write_heading(html, "No value, over time",
                std::string(timeline.changes.empty()
                                ? "No change stands out from chance."
                                : "Lines show the steady rate on each side of a change.") +
                    " Pale columns have fewer than " + grouped(few_attempts) + " attempts.");
  if (timeline.points.size() > 1)
    TimeChart(html, timeline, report.total.residual_rate.value).write();
  {
    const auto list = html.open("ol");
    for (const Change& change : timeline.changes) {
      const auto entry = html.open("li");
      html.text(statistics::sentence(change));
      html.leaf("small", "", figures_of(change));
    }
  }
  for (const std::string& note : timeline.notes) html.leaf("p", "note", note);
}

}  // namespace holdform::html
