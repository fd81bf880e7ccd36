// Stacked bars of categories, one for each group.
#include "html/parts.hpp"

namespace holdform::html {
namespace {

using statistics::CategoryRow;
using statistics::Group;
using statistics::Rate;

/// The style sheet has a colour and a pattern for each, and one more for all other categories.
constexpr std::size_t most_series = 6;
constexpr std::size_t groups_shown = 12;

std::string title_of(const Group& group) {
  return group.key.empty() ? "All" : statistics::key_text(group.key.front());
}

std::string subtitle_of(const Group& group) {
  std::string subtitle;
  for (std::size_t index = 1; index < group.key.size(); ++index) {
    if (group.key[index] != "null") subtitle += statistics::key_text(group.key[index]) + " · ";
  }
  return subtitle + counted(group.attempts, "attempt");
}

/// Names only the fields that some record has.
std::string heading_of(const statistics::Report& report) {
  std::string fields;
  for (std::size_t index = 0; index < report.by.size(); ++index) {
    const auto has_field = [&](const Group& group) { return group.key[index] != "null"; };
    if (std::none_of(report.groups.begin(), report.groups.end(), has_field)) continue;
    fields += (fields.empty() ? " by " : " and ") + report.by[index];
  }
  return "Failures" + fields;
}

class Chart {
 public:
  Chart(Html& html, const statistics::Report& report) : html_(html) {
    for (const CategoryRow& row : report.total.categories) {
      if (row.primary == 0) continue;
      if (series_.size() < most_series) {
        series_.push_back(row.name);
      } else {
        has_others_ = true;
      }
    }
  }

  void write_legend() {
    const auto legend = html_.open("ul", "legend");
    for (std::size_t index = 0; index < series_.size() + (has_others_ ? 1 : 0); ++index) {
      const auto entry = html_.open("li");
      html_.leaf("i", "swatch " + style_of(index), "");
      html_.text(name_of(index));
    }
    const auto entry = html_.open("li");
    html_.leaf("i", "whisker", "");
    html_.text("95% interval");
  }

  void write_head() {
    const auto head = html_.open("div", "row head");
    html_.leaf("span", "name", "");
    {
      const auto axis = html_.open("span", "axis");
      for (const char* const tick : {"0", "50%", "100%"}) html_.leaf("span", "", tick);
    }
    html_.leaf("span", "figure", "Fail as sent");
    html_.leaf("span", "figure", "After recovery");
  }

  void write_group(const Group& group) {
    const auto details = html_.open("details", "group");
    {
      const auto row = html_.open("summary", "row");
      {
        const auto name = html_.open("span", "name");
        html_.leaf("bdi", "", title_of(group));
        html_.leaf("small", "", subtitle_of(group));
      }
      write_bar(group);
      write_rate(group.failure_rate);
      write_rate(group.residual_rate);
    }
    write_categories(group);
  }

 private:
  static std::string style_of(std::size_t series) { return "s" + std::to_string(series); }

  [[nodiscard]] std::string name_of(std::size_t series) const {
    return series < series_.size() ? series_[series] : "other";
  }

  [[nodiscard]] std::size_t series_of(const CategoryRow& row) const {
    return std::size_t(std::find(series_.begin(), series_.end(), row.name) - series_.begin());
  }

  void write_bar(const Group& group) {
    std::vector<std::uint64_t> attempts(series_.size() + 1);
    for (const CategoryRow& row : group.categories) attempts[series_of(row)] += row.primary;
    const auto plot = html_.open("span", "plot");
    {
      const auto bar = html_.open("span", "bar");
      for (std::size_t index = 0; index < attempts.size(); ++index) {
        if (attempts[index] == 0) continue;
        const std::string share = percent(share_of(attempts[index], group.attempts));
        html_.leaf("i", style_of(index), "",
                   {{"style", "width:" + share}, {"title", name_of(index) + " " + share}});
      }
    }
    const Rate& rate = group.failure_rate;
    html_.leaf("i", "whisker", "",
               {{"style",
                 "margin-left:" + percent(rate.low) + ";width:" + percent(rate.high - rate.low)}});
  }

  void write_rate(const Rate& rate) {
    const auto figure = html_.open("span", "figure");
    html_.text(percent(rate.value));
    html_.leaf("small", "", interval(rate));
  }

  void write_categories(const Group& group) {
    if (group.first && group.first->attempts < group.attempts) {
      const Rate& rate = group.first->failure_rate;
      html_.leaf("p", "note",
                 "Of " + counted(group.first->attempts, "first attempt") + ", " +
                     percent(rate.value) + " (" + interval(rate) + ") fail as sent.");
    }
    if (group.failures() == 0) return html_.leaf("p", "note", "No attempt fails.");
    const auto table = html_.open("table");
    html_.markup("<tr><th>Primary category<th>Attempts<th>Share of failures</tr>");
    for (const CategoryRow& row : group.categories) {
      if (row.primary == 0) continue;
      const auto line = html_.open("tr");
      {
        const auto cell = html_.open("td");
        html_.leaf("i", "swatch " + style_of(series_of(row)), "");
        html_.text(row.name);
      }
      html_.leaf("td", "", grouped(row.primary));
      html_.leaf("td", "", percent(row.share.value) + " (" + interval(row.share) + ")");
    }
  }

  Html& html_;
  std::vector<std::string> series_;
  bool has_others_ = false;
};

}  // namespace

void write_groups(Html& html, const statistics::Report& report) {
  const auto section = html.open("section", "", {{"id", "groups"}});
  write_heading(html, heading_of(report),
                "Each failure counts once, under its primary category. The worst after recovery "
                "come first. Open a row for figures.");
  Chart chart(html, report);
  chart.write_legend();
  chart.write_head();
  {
    const auto total = html.open("div", "total");
    chart.write_group(report.total);
  }
  if (report.groups.size() < 2) return;
  const std::vector<const Group*> groups = statistics::worst_first(report.groups);
  write_folded(html, "", groups.size(), groups_shown,
               [&](std::size_t index) { chart.write_group(*groups[index]); });
}

}  // namespace holdform::html
