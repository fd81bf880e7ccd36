// How often values are right: by group, and by field with examples.
#include <array>
#include <utility>

#include "html/parts.hpp"

namespace holdform::html {
namespace {

using statistics::Accuracy;
using statistics::FieldAccuracy;
using statistics::Scores;

constexpr std::size_t scored_rows_shown = 8;

struct MistakeKind {
  const char* title;
  const char* look;
  std::uint64_t Scores::*count;
};

constexpr std::array<MistakeKind, 3> mistake_kinds = {{{"Wrong", "s4", &Scores::wrong},
                                                       {"Missed", "s1", &Scores::missed},
                                                       {"Invented", "s3", &Scores::invented}}};

std::string counts_of(const Scores& values) {
  return grouped(values.right) + " right, " + grouped(values.wrong) + " wrong, " +
         grouped(values.missed) + " missed and " + grouped(values.invented) + " invented.";
}

/// `whole` is the number of values that would fill the bar.
void write_mistakes_bar(Html& html, const Scores& values, double whole, std::string_view look) {
  const auto plot = html.open("span", "plot");
  const auto bar = html.open("span", look);
  if (whole <= 0) return;
  for (const MistakeKind& kind : mistake_kinds) {
    write_segment(html, kind.look, double(values.*kind.count) / whole,
                  kind.title + (": " + grouped(values.*kind.count)));
  }
}

void write_scored_group(Html& html, const statistics::GroupKey& key, const Accuracy& accuracy,
                        double end) {
  const auto details =
      html.open("details", "group", {{"data-causes", ""}, {"data-group", filter_name(key)}});
  {
    const auto row = html.open("summary", "row");
    write_group_name(html, key, counted(accuracy.records, "record"));
    write_mistakes_bar(html, accuracy.values, end * double(accuracy.values.all()), "bar");
    if (accuracy.values.all() == 0) return html.leaf("span", "figure", "–");
    write_rate(html, accuracy.rate);
    write_rate(html, accuracy.perfect_rate);
  }
  html.leaf("p", "note", "Values: " + counts_of(accuracy.values));
}

void write_scored_groups(Html& html, const statistics::Report& report, const Accuracy& total) {
  std::vector<std::pair<const statistics::GroupKey*, const Accuracy*>> groups;
  double most = share_of(total.values.mistakes(), total.values.all());
  for (const statistics::Group& group : report.groups) {
    if (!group.accuracy || group.accuracy->records == 0) continue;
    groups.emplace_back(&group.key, &*group.accuracy);
    most =
        std::max(most, share_of(group.accuracy->values.mistakes(), group.accuracy->values.all()));
  }
  std::stable_sort(groups.begin(), groups.end(), [](const auto& left, const auto& right) {
    return left.second->rate.high < right.second->rate.high;
  });
  const double end = axis_end(most);
  const auto part = html.open("div", "part");
  write_row_head(html, end, "Right", "Perfect records");
  {
    const auto all = html.open("div", "total");
    write_scored_group(html, {}, total, end);
  }
  if (groups.size() < 2) return;
  write_folded(html, "", groups.size(), scored_rows_shown, [&](std::size_t index) {
    write_scored_group(html, *groups[index].first, *groups[index].second, end);
  });
}

void write_mistake(Html& html, const statistics::Mistake& mistake) {
  const auto figure = html.open("figure", "example", {{"data-causes", ""}});
  {
    const auto caption = html.open("figcaption");
    html.text(mistake.kind + (mistake.path.empty() ? "" : " at " + mistake.path));
    html.leaf("small", "", origin_of(mistake.file, mistake.line, mistake.id));
  }
  if (mistake.got.empty()) return;
  {
    const auto values = html.open("dl");
    html.leaf("dt", "", "Got");
    html.leaf("dd", "", mistake.got);
    html.leaf("dt", "", "Expected");
    html.leaf("dd", "", mistake.expected);
  }
  write_prompt(html, mistake.prompt);
}

void write_scored_field(Html& html, const FieldAccuracy& field, std::uint64_t most, bool open) {
  const auto details = open ? html.open("details", "group", {{"data-causes", ""}, {"open", ""}})
                            : html.open("details", "group", {{"data-causes", ""}});
  {
    const auto row = html.open("summary", "row");
    write_name(
        html, field.field.empty() ? "(top level)" : field.field,
        (field.schema.empty() ? "" : field.schema + " · ") + counted(field.values.all(), "value"));
    write_mistakes_bar(html, field.values, double(most), "bar bare");
    write_rate(html, field.rate);
    html.leaf("span", "figure", grouped(field.values.mistakes()));
  }
  html.leaf("p", "note", counts_of(field.values));
  for (const statistics::Mistake& mistake : field.examples) write_mistake(html, mistake);
}

void write_scored_fields(Html& html, const std::vector<FieldAccuracy>& fields) {
  if (fields.empty()) return;
  const auto part = html.open("div", "part");
  html.leaf("h3", "", "Fields, the most mistakes first");
  write_row_head(html, 0, "Right", "Mistakes");
  const std::uint64_t most = fields.front().values.mistakes();
  write_folded(html, "", fields.size(), scored_rows_shown, [&](std::size_t index) {
    write_scored_field(html, fields[index], most, index == 0 && most > 0);
  });
}

void write_doubts(Html& html, const statistics::DoubtEffect& doubts) {
  const auto part = html.open("div", "part");
  html.leaf("h3", "", "What doubts did");
  const auto tiles = html.open("dl", "tiles");
  write_tile(html, "Wrong values caught", grouped(doubts.caught), "of " + grouped(doubts.wrong));
  write_tile(html, "Right values doubted", grouped(doubts.cost), "of " + grouped(doubts.right));
  write_tile(html, "Right values withheld", grouped(doubts.withheld),
             "in answers that doubts rejected");
}

void write_unscored(Html& html, const statistics::IdSample& sample, const std::string& title) {
  if (sample.count == 0) return;
  std::string ids;
  for (const std::string& id : sample.ids) text::append_listed(ids, id);
  html.leaf("p", "note",
            title + ": " + grouped(sample.count) + (ids.empty() ? "" : ", such as " + ids) + ".");
}

}  // namespace

void write_accuracy(Html& html, const statistics::Report& report) {
  if (!report.scoring || !report.total.accuracy) return;
  const auto section = html.open("section", "", {{"id", "accuracy"}});
  write_heading(
      html, "Accuracy" + grouping_of(report),
      "Bars show the values that are not right. Groups are ranked by the high end of their "
      "interval, the lowest first. A record without a value misses all of its values.");
  write_unscored(html, report.scoring->without_answer, "Records without a right answer");
  write_unscored(html, report.scoring->without_record, "Right answers without a record");
  {
    const auto legend = html.open("ul", "legend");
    for (const MistakeKind& kind : mistake_kinds) {
      write_legend_entry(html, std::string("swatch ") + kind.look, kind.title);
    }
  }
  const Accuracy& total = *report.total.accuracy;
  write_scored_groups(html, report, total);
  write_scored_fields(html, report.scoring->fields);
  if (total.doubts) write_doubts(html, *total.doubts);
}

}  // namespace holdform::html
