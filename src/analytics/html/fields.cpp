// Faults by field, each with its examples.
#include "html/parts.hpp"

namespace holdform::html {
namespace {

using statistics::FieldRow;

constexpr std::size_t fields_shown = 8;

void write_field(Html& html, const FieldRow& row, std::uint64_t most, bool open) {
  const auto details =
      open ? html.open("details", "group", {{"data-causes", row.category}, {"open", ""}})
           : html.open("details", "group", {{"data-causes", row.category}});
  {
    const auto summary = html.open("summary", "row");
    write_name(html, title_of(row.category) + (row.field.empty() ? "" : " at " + row.field),
               row.category + (row.schema.empty() ? "" : " · " + row.schema));
    {
      const auto plot = html.open("span", "plot");
      const auto bar = html.open("span", "bar bare");
      write_segment(html, "solid", share_of(row.unrecovered, most));
    }
    html.leaf("span", "figure", grouped(row.unrecovered));
    html.leaf("span", "figure saved", grouped(row.attempts - row.unrecovered));
  }
  for (const statistics::Example& example : row.examples) write_example(html, example, false);
}

}  // namespace

void write_fields(Html& html, const statistics::Report& report) {
  if (report.fields.empty()) return;
  const auto section = html.open("section", "", {{"id", "fields"}});
  write_heading(html, "Where it fails",
                "Ranked by the faults that recovery leaves. An attempt counts at each field that "
                "it gets wrong. Open a row for examples.");
  write_row_head(html, 0, "Not recovered", "Recovered");
  const std::uint64_t most = report.fields.front().unrecovered;
  write_folded(html, "", report.fields.size(), fields_shown, [&](std::size_t index) {
    write_field(html, report.fields[index], most, index == 0 && !report.redacted);
  });
}

}  // namespace holdform::html
