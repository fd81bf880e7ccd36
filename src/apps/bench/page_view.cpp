#include "bench/views.hpp"
#include "html/parts.hpp"

namespace holdform::bench {

namespace {

using html::Html;

constexpr html::Literal heat_map_style =
#include <heat_map.css.inc>
    ;

void write_square(Html& html, const Figures& figures) {
  if (figures.runs == 0) return html.leaf("td", "", "not run");
  const auto cell = html.open("td", "heat" + std::to_string(heat(figures)));
  html.leaf("b", "", std::to_string(figures.strict()) + "/" + std::to_string(figures.runs));
  html.leaf("small", "", failures(figures));
}

void write_map(Html& html, const Grid& grid) {
  const auto wide = html.open("div", "wide");
  const auto table = html.open("table", "map");
  const auto write_row = [&](std::string_view label, std::size_t schema, auto write) {
    const auto row = html.open("tr");
    html.leaf("th", "", label);
    for (std::size_t model = 0; model < grid.models; ++model) {
      for (std::size_t arm = 0; arm < grid.arms; ++arm) write(grid.at(model, schema, arm));
    }
  };
  write_row("", 0, [&](const Cell& cell) {
    if (cell.arm != grid.cells.front().arm) return;
    html.leaf("th", "model", cell.model(), {{"colspan", std::to_string(grid.arms)}});
  });
  write_row("", 0, [&](const Cell& cell) { html.leaf("th", "", name(cell.arm)); });
  for (std::size_t schema = 0; schema < grid.schemas; ++schema) {
    write_row(grid.at(0, schema, 0).subject.label(), schema,
              [&](const Cell& cell) { write_square(html, cell.figures()); });
  }
}

void write_details(Html& html, const Grid& grid, std::size_t model) {
  const auto section = html.open("section", "wide");
  html.leaf("h2", "", grid.at(model, 0, 0).model());
  const auto table = html.open("table", "details");
  const std::vector<terminal::Row> rows = detail_rows(grid, model);
  for (const terminal::Row& texts : rows) {
    const auto row = html.open("tr");
    const html::Literal tag = &texts == rows.data() ? html::Literal("th") : html::Literal("td");
    for (const std::string& text : texts) html.leaf(tag, "", text);
  }
}

void write_body(Html& html, const Grid& grid) {
  const auto main = html.open("main");
  html.leaf("p", "brand", "holdform bench");
  html.leaf("h1", "", "Runs that met the schema");
  html.leaf("p", "note",
            "The raw arm sends the schema as written, once. The holdform arm compiles it, recovers "
            "and retries, and a value that it got in any of these ways counts.");
  if (const std::uint64_t left = grid.runs_left(); left > 0) {
    html.leaf("p", "note", "Unfinished, with " + html::counted(left, "run") + " left.");
  }
  write_map(html, grid);
  for (std::size_t model = 0; model < grid.models; ++model) write_details(html, grid, model);
  html.leaf("footer", "note",
            "Silent: parses, but breaks the schema. Loud: unparseable, truncated, refused or an "
            "error. Rejected: the provider refused the schema. No tool: a reply without the tool "
            "call. Disputed: validators disagree. Ranges are Wilson intervals, which take runs to "
            "be independent. Latency leaves out each cell's first run.");
}

}  // namespace

std::string to_html(const Grid& grid) {
  Html html;
  html::write_report_head(html, "holdform: benchmark");
  {
    const auto style = html.open("style");
    html.markup(heat_map_style);
  }
  write_body(html, grid);
  html.markup("\n</html>\n");
  return html.take();
}

}  // namespace holdform::bench
