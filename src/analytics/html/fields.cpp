// Faults by field, each with its examples.
#include "html/parts.hpp"

namespace holdform::html {
namespace {

using statistics::Example;
using statistics::FieldRow;

constexpr std::size_t fields_shown = 10;

void write_example(Html& html, const Example& example) {
  const auto figure = html.open("figure", "example");
  {
    const auto caption = html.open("figcaption");
    html.text(example.message);
    html.leaf("small", "",
              example.file + ":" + std::to_string(example.line) +
                  (example.id == "null" ? "" : " · id " + statistics::key_text(example.id)));
  }
  if (example.before.empty() && example.marked.empty() && example.after.empty()) return;
  const auto excerpt = html.open("pre");
  // A browser drops a line break that comes straight after <pre>.
  const auto code = html.open("code");
  html.text(example.before);
  html.leaf("mark", "", example.marked);
  html.text(example.after);
}

void write_field(Html& html, const FieldRow& row, std::uint64_t most, bool open) {
  const auto details =
      open ? html.open("details", "group", {{"open", ""}}) : html.open("details", "group");
  {
    const auto summary = html.open("summary", "row");
    {
      const auto name = html.open("span", "name");
      html.leaf("bdi", "", row.field.empty() ? row.category : row.field);
      html.leaf("small", "",
                (row.field.empty() ? "whole response" : row.category) +
                    (row.schema.empty() ? "" : " · " + row.schema));
    }
    {
      const auto plot = html.open("span", "plot");
      const auto bar = html.open("span", "bar bare");
      html.leaf("i", "solid", "", {{"style", "width:" + percent(share_of(row.unrecovered, most))}});
      html.leaf("i", "hollow", "",
                {{"style", "width:" + percent(share_of(row.attempts - row.unrecovered, most))}});
    }
    html.leaf("span", "figure", grouped(row.attempts));
    html.leaf("span", "figure", grouped(row.unrecovered));
  }
  for (const Example& example : row.examples) write_example(html, example);
}

}  // namespace

void write_fields(Html& html, const statistics::Report& report) {
  if (report.fields.empty()) return;
  const auto section = html.open("section", "", {{"id", "fields"}});
  write_heading(html, "Where it fails",
                "An attempt counts at each field that it gets wrong. The solid part of a bar is "
                "what recovery leaves. Open a row for examples.");
  html.markup(
      R"(<div class="row head"><span class="name"></span><span class="axis"></span>)"
      R"(<span class="figure">Attempts</span><span class="figure">Not recovered</span></div>)");
  std::uint64_t most = 0;
  for (const FieldRow& row : report.fields) most = std::max(most, row.attempts);
  write_folded(html, "", report.fields.size(), fields_shown, [&](std::size_t index) {
    write_field(html, report.fields[index], most, index == 0 && !report.redacted);
  });
}

}  // namespace holdform::html
