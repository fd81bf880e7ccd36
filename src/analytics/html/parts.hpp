// The sections of the page, and what they share. What the reader can filter has the attribute
// data-causes, and data-group if it belongs to a group.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "html/html.hpp"
#include "statistics/next_step.hpp"
#include "statistics/report.hpp"
#include "text/wording.hpp"

namespace holdform::html {

using statistics::percent_text;
using text::counted;
using text::grouped;

/// All that comes before the body, the style sheet included, for a page without a script.
void write_report_head(Html& html, std::string_view title);
void write_timeline(Html& html, const statistics::Report& report);
void write_advice(Html& html, const statistics::Report& report,
                  const std::optional<statistics::Invocation>& invocation);
void write_accuracy(Html& html, const statistics::Report& report);
void write_groups(Html& html, const statistics::Report& report);
void write_histograms(Html& html, const statistics::Report& report);
void write_fields(Html& html, const statistics::Report& report);

[[nodiscard]] inline double share_of(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : double(part) / double(whole);
}
/// A length in a style, kept between 0 and 100%.
[[nodiscard]] std::string css_share(double share);
/// The least round share that holds `share`, for the end of an axis.
[[nodiscard]] double axis_end(double share);
/// "2.5%" and "50%", for a round share.
[[nodiscard]] std::string tick_text(double share);

/// A category in words.
[[nodiscard]] std::string title_of(std::string_view category);
/// The group's categories, the most frequent cause first.
[[nodiscard]] std::vector<statistics::CategoryRow> by_cause(const statistics::Group& group);
/// The values of a key that are there, such as "gpt-4o · invoice"; empty if none is.
[[nodiscard]] std::string label_of(const statistics::GroupKey& key);
/// " by model and schema", with only the fields that some record has.
[[nodiscard]] std::string grouping_of(const statistics::Report& report);
/// "calls.jsonl:12 · id 7"
[[nodiscard]] std::string origin_of(const std::string& file, std::uint64_t line,
                                    const std::string& id);

void write_heading(Html& html, std::string_view title, std::string_view explanation);
void write_tile(Html& html, std::string_view title, std::string_view value, std::string_view note);
void write_rate_tile(Html& html, std::string_view title, const statistics::Rate& rate);
/// An example, with its category in words if the row that holds it does not say it.
void write_example(Html& html, const statistics::Example& example, bool names_category);
/// Folded away; nothing for an empty one.
void write_prompt(Html& html, std::string_view prompt);

// A row has a name, a plot and two figures.

/// The axis runs from 0 to `end`, and has no ticks if that is 0.
void write_row_head(Html& html, double end, std::string_view first, std::string_view second);
void write_name(Html& html, std::string_view name, std::string_view note);
/// `size` is what the group's figures rest on, such as "80 attempts".
void write_group_name(Html& html, const statistics::GroupKey& key, const std::string& size);
/// The attribute data-group of a group's row; empty for the total.
[[nodiscard]] std::string filter_name(const statistics::GroupKey& key);
void write_rate(Html& html, const statistics::Rate& rate);
/// Nothing is drawn for a share of 0.
void write_segment(Html& html, std::string_view look, double share, std::string_view title = {});
void write_legend_entry(Html& html, std::string_view look, std::string_view text);

/// Writes the first `shown` of `count` rows, and folds the others away.
template <typename WriteRow>
void write_folded(Html& html, std::string_view classes, std::size_t count, std::size_t shown,
                  WriteRow write_row) {
  // Past this a browser slows down, and nobody reads on.
  constexpr std::size_t most_rows = 1000;
  const auto write_rows = [&](std::size_t begin, std::size_t end) {
    const auto list = html.open("div", classes);
    for (std::size_t index = begin; index < std::min(end, count); ++index) write_row(index);
  };
  write_rows(0, shown);
  if (count <= shown) return;
  const auto more = html.open("details", "more");
  html.leaf("summary", "", grouped(count - shown) + " more");
  write_rows(shown, most_rows);
  if (count > most_rows) {
    html.leaf("p", "note", "The last " + grouped(count - most_rows) + " are only in --json.");
  }
}

}  // namespace holdform::html
