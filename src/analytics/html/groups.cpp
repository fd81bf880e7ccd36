// What each group loses after recovery, as a bar that is stacked by cause.
#include "html/parts.hpp"
#include "statistics/wording.hpp"

namespace holdform::html {
namespace {

using statistics::CategoryRow;
using statistics::Group;
using statistics::Rate;

/// The style sheet has a colour and a pattern for each, and one more for all other causes.
constexpr std::size_t most_series = 6;
constexpr std::size_t groups_shown = 12;

std::string with_range(const Rate& rate) {
  return percent_text(rate.value) + " (" + statistics::interval_text(rate) + ")";
}

class Chart {
 public:
  Chart(Html& html, const statistics::Report& report) : html_(html) {
    std::uint64_t in_series = 0;
    for (const CategoryRow& row : by_cause(report.total)) {
      if (row.cause == 0 || series_.size() == most_series) break;
      series_.push_back(row.name);
      in_series += row.cause;
    }
    has_others_ = in_series < report.total.residual();
    double most = report.total.residual_rate.high;
    for (const Group& group : report.groups) most = std::max(most, group.residual_rate.value);
    end_ = axis_end(most);
  }

  void write_legend_and_head() {
    {
      const auto legend = html_.open("ul", "legend");
      for (std::size_t index = 0; index < series_.size() + (has_others_ ? 1 : 0); ++index) {
        write_legend_entry(html_, "swatch " + style_of(index), name_of(index));
      }
      write_legend_entry(html_, "whisker", "95% interval");
    }
    write_row_head(html_, end_, "No value", "Recovery saves");
  }

  void write_group(const Group& group) {
    std::string causes;
    for (const CategoryRow& row : group.categories) causes += row.name + " ";
    const auto details = html_.open(
        "details", "group", {{"data-causes", causes}, {"data-group", filter_name(group.key)}});
    {
      const auto row = html_.open("summary", "row");
      write_group_name(html_, group.key, counted(group.attempts, "attempt"));
      write_bar(group);
      write_rate(html_, group.residual_rate);
      write_saved(share_of(group.of(Outcome::recovered), group.attempts));
    }
    write_figures(group);
    write_causes(group);
    for (const CategoryRow& row : by_cause(group)) {
      for (const statistics::Example& example : group.examples) {
        if (example.category == row.name) write_example(html_, example, true);
      }
    }
  }

 private:
  [[nodiscard]] std::string style_of(std::size_t series) const {
    return "s" + std::to_string(series < series_.size() ? series : most_series);
  }

  [[nodiscard]] std::string name_of(std::size_t series) const {
    return series < series_.size() ? title_of(series_[series]) : "Other";
  }

  [[nodiscard]] std::size_t series_of(const CategoryRow& row) const {
    return std::size_t(std::find(series_.begin(), series_.end(), row.name) - series_.begin());
  }

  void write_bar(const Group& group) {
    std::vector<std::uint64_t> lost(series_.size() + 1);
    lost.back() = group.residual();
    for (const CategoryRow& row : group.categories) {
      if (series_of(row) == series_.size()) continue;
      lost[series_of(row)] = std::min(row.cause, lost.back());
      lost.back() -= lost[series_of(row)];
    }
    const auto plot = html_.open("span", "plot");
    {
      const auto bar = html_.open("span", "bar");
      for (std::size_t index = 0; index < lost.size(); ++index) {
        const double share = share_of(lost[index], group.attempts);
        write_segment(html_, style_of(index), share / end_,
                      name_of(index) + ": " + percent_text(share));
      }
    }
    const Rate& rate = group.residual_rate;
    html_.leaf("i", rate.high > end_ ? "whisker beyond" : "whisker", "",
               {{"style", "margin-left:" + css_share(rate.low / end_) + ";width:" +
                              css_share((std::min(rate.high, end_) - rate.low) / end_)}});
  }

  void write_saved(double share) {
    const auto figure = html_.open("span", "figure saved");
    html_.text(percent_text(share));
    const auto bar = html_.open("span", "bar");
    write_segment(html_, "", share);
  }

  void write_figures(const Group& group) {
    const auto note = html_.open("p", "note");
    html_.text("Not valid as sent: " + with_range(group.failure_rate) + ".");
    if (group.first && group.first->attempts < group.attempts) {
      html_.text(" Of " + counted(group.first->attempts, "first attempt") + ": " +
                 with_range(group.first->failure_rate) + ".");
    }
    if (!group.money) return;
    html_.text(" Spent: " + spend_text(group.money->spent) + ".");
    if (group.money->lost.is_known()) html_.text(" Lost: " + spend_text(group.money->lost) + ".");
  }

  void write_causes(const Group& group) {
    if (group.categories.empty()) return;
    const auto table = html_.open("table");
    html_.markup("<tr><th>Fault<th>Found in<th>Cause of no value");
    if (group.money) html_.markup("<th>Lost");
    for (const CategoryRow& row : by_cause(group)) {
      const auto line = html_.open("tr");
      {
        const auto cell = html_.open("td");
        html_.leaf("i", "swatch " + (row.cause > 0 ? style_of(series_of(row)) : ""), "");
        html_.text(title_of(row.name) + " ");
        html_.leaf("code", "", row.name);
      }
      html_.leaf("td", "", grouped(row.any));
      html_.leaf("td", "", grouped(row.cause));
      if (!group.money) continue;
      const auto& losses = group.money->lost_by_cause;
      const auto lost = std::ranges::find(losses, row.name, &statistics::NamedSpend::name);
      html_.leaf("td", "", lost == losses.end() ? "" : spend_text(lost->spend));
    }
  }

  Html& html_;
  std::vector<std::string> series_;
  bool has_others_ = false;
  /// The share at which the axis ends.
  double end_ = 1;
};

}  // namespace

void write_groups(Html& html, const statistics::Report& report) {
  const auto section = html.open("section", "", {{"id", "groups"}});
  write_heading(html, "Lost after recovery" + grouping_of(report),
                "Bars show the attempts that have no value, by cause. Groups are ranked by the low "
                "end of their interval, so a small one does not lead by chance. Open a row for "
                "figures and examples.");
  Chart chart(html, report);
  chart.write_legend_and_head();
  {
    Group all = report.total;
    if (report.groups.size() == 1) all.examples = report.groups.front().examples;
    const auto total = html.open("div", "total");
    chart.write_group(all);
  }
  if (report.groups.size() < 2) return;
  const std::vector<const Group*> groups = statistics::worst_first(report.groups);
  write_folded(html, "", groups.size(), groups_shown,
               [&](std::size_t index) { chart.write_group(*groups[index]); });
}

}  // namespace holdform::html
