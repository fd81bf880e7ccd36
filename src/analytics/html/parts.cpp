#include "html/parts.hpp"

#include "statistics/wording.hpp"

namespace holdform::html {
namespace {

std::string interval(const statistics::Rate& rate) {
  std::string text = statistics::interval_text(rate);
  return text.replace(text.find('-'), 1, "–") + "%";
}

/// The values of `key` from `first` on.
std::string joined_values(const statistics::GroupKey& key, std::size_t first) {
  std::string label;
  for (std::size_t index = first; index < key.size(); ++index) {
    if (key[index] != "null")
      label += (label.empty() ? "" : " · ") + statistics::key_text(key[index]);
  }
  return label;
}

}  // namespace

std::string css_share(double share) {
  return statistics::hundredths_text(100 * std::clamp(share, 0.0, 1.0)) + "%";
}

double axis_end(double share) {
  for (const double end : {0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8}) {
    if (share <= end) return end;
  }
  return 1;
}

std::string tick_text(double share) {
  std::string text = percent_text(share);
  return text.ends_with(".0%") ? text.erase(text.size() - 3, 2) : text;
}

std::string title_of(std::string_view category) {
  return std::string(statistics::words_for(category).title);
}

std::vector<statistics::CategoryRow> by_cause(const statistics::Group& group) {
  std::vector<statistics::CategoryRow> rows = group.categories;
  std::stable_sort(rows.begin(), rows.end(),
                   [](const auto& left, const auto& right) { return left.cause > right.cause; });
  return rows;
}

std::string label_of(const statistics::GroupKey& key) {
  return joined_values(key, 0);
}

std::string grouping_of(const statistics::Report& report) {
  std::string fields;
  for (std::size_t index = 0; index < report.by.size(); ++index) {
    const auto has_field = [&](const statistics::Group& group) {
      return group.key[index] != "null";
    };
    if (std::none_of(report.groups.begin(), report.groups.end(), has_field)) continue;
    fields += (fields.empty() ? " by " : " and ") + report.by[index];
  }
  return fields;
}

std::string origin_of(const std::string& file, std::uint64_t line, const std::string& id) {
  return file + ":" + std::to_string(line) +
         (id == "null" ? "" : " · id " + statistics::key_text(id));
}

void write_heading(Html& html, std::string_view title, std::string_view explanation) {
  html.leaf("h2", "", title);
  html.leaf("p", "note", explanation);
}

void write_tile(Html& html, std::string_view title, std::string_view value, std::string_view note) {
  const auto tile = html.open("div", "card");
  html.leaf("dt", "", title);
  const auto figure = html.open("dd");
  html.leaf("b", "", value);
  html.leaf("small", "", note);
}

void write_rate_tile(Html& html, std::string_view title, const statistics::Rate& rate) {
  write_tile(html, title, percent_text(rate.value), interval(rate));
}

void write_example(Html& html, const statistics::Example& example, bool names_category) {
  const auto figure = html.open("figure", "example", {{"data-causes", example.category}});
  {
    const auto caption = html.open("figcaption");
    if (names_category) {
      html.leaf("b", "",
                title_of(example.category) + (example.path.empty() ? "" : " at " + example.path));
      if (!example.message.empty()) html.text(": ");
    }
    html.text(example.message);
    const std::string group = names_category ? "" : label_of(example.group);
    html.leaf(
        "small", "",
        origin_of(example.file, example.line, example.id) + (group.empty() ? "" : " · " + group));
  }
  if (!example.before.empty() || !example.marked.empty() || !example.after.empty()) {
    const auto excerpt = html.open("pre");
    // A browser drops a line break that comes straight after <pre>.
    const auto code = html.open("code");
    html.text(example.before);
    html.leaf("mark", "", example.marked);
    html.text(example.after);
  }
  write_prompt(html, example.prompt);
}

void write_prompt(Html& html, std::string_view prompt) {
  if (prompt.empty()) return;
  const auto details = html.open("details", "prompt");
  html.leaf("summary", "", "Prompt");
  const auto excerpt = html.open("pre");
  html.leaf("code", "", prompt);
}

void write_row_head(Html& html, double end, std::string_view first, std::string_view second) {
  const auto head = html.open("div", "row head");
  html.leaf("span", "name", "");
  {
    const auto axis = html.open("span", "axis");
    if (end > 0) {
      for (const double tick : {0.0, end / 2, end}) html.leaf("span", "", tick_text(tick));
    }
  }
  html.leaf("span", "figure", first);
  html.leaf("span", "figure", second);
}

void write_name(Html& html, std::string_view name, std::string_view note) {
  const auto cell = html.open("span", "name");
  html.leaf("bdi", "", name);
  html.leaf("small", "", note);
}

void write_group_name(Html& html, const statistics::GroupKey& key, const std::string& size) {
  const std::string others = joined_values(key, 1);
  write_name(html, key.empty() ? "All" : statistics::key_text(key.front()),
             others.empty() ? size : others + " · " + size);
}

std::string filter_name(const statistics::GroupKey& key) {
  const std::string label = label_of(key);
  return label.empty() && !key.empty() ? "(none)" : label;
}

void write_rate(Html& html, const statistics::Rate& rate) {
  const auto figure = html.open("span", "figure");
  html.text(percent_text(rate.value));
  html.leaf("small", "", interval(rate));
}

void write_segment(Html& html, std::string_view look, double share, std::string_view title) {
  if (share <= 0) return;
  html.leaf("i", look, "", {{"style", "width:" + css_share(share)}, {"title", title}});
}

void write_legend_entry(Html& html, std::string_view look, std::string_view text) {
  const auto entry = html.open("li");
  html.leaf("i", look, "");
  html.text(text);
}

}  // namespace holdform::html
