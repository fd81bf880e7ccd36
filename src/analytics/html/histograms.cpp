#include "html/parts.hpp"

namespace holdform::html {
namespace {

using advice::Histogram;

constexpr std::size_t histograms_shown = 4;

const char* cause_of(const Histogram& lengths) {
  if (lengths.keyword == "pattern") return "regex_pattern";
  return lengths.keyword == "maxItems" ? "item_count" : "length_bound";
}

void write_columns(Html& html, const Histogram& lengths) {
  std::uint64_t tallest = 0;
  std::size_t within = 0;
  for (const Histogram::Bin& bin : lengths.bins) {
    tallest = std::max(tallest, bin.count);
    if (bin.last <= lengths.cap) ++within;
  }
  const auto columns = html.open("div", "columns");
  for (const Histogram::Bin& bin : lengths.bins) {
    const std::string range =
        grouped(bin.first) + (bin.last > bin.first ? "–" + grouped(bin.last) : "");
    const char* const look = bin.count == 0 ? "" : bin.last <= lengths.cap ? "within" : "over";
    html.leaf("i", look, "",
              {{"style", "height:" + css_share(share_of(bin.count, tallest))},
               {"title", range + ": " + counted(bin.count, "value")}});
  }
  const double place = share_of(within, lengths.bins.size());
  const auto line =
      html.open("span", place < 0.5 ? "cap early" : "cap", {{"style", "left:" + css_share(place)}});
  html.leaf("b", "", "cap " + grouped(lengths.cap));
}

void write_histogram(Html& html, const Histogram& lengths) {
  const auto figure = html.open("figure", "card", {{"data-causes", cause_of(lengths)}});
  {
    const auto caption = html.open("figcaption");
    html.leaf("code", "", lengths.field.empty() ? "(top level)" : lengths.field);
    html.leaf("small", "",
              (lengths.schema.empty() ? "" : lengths.schema + " · ") + lengths.keyword);
  }
  write_columns(html, lengths);
  {
    const auto axis = html.open("div", "axis");
    html.leaf("span", "", "0");
    html.leaf("span", "", grouped(lengths.bins.back().last) + " " + std::string(lengths.unit));
  }
  const auto figures = html.open("p");
  html.leaf("b", "", grouped(lengths.over) + " of " + grouped(lengths.values) + " over");
  html.text(" · p50 " + grouped(lengths.p50) + " · p95 " + grouped(lengths.p95) + " · max " +
            grouped(lengths.max));
  if (lengths.advised_cap) html.text(" · advised " + grouped(*lengths.advised_cap));
}

}  // namespace

void write_histograms(Html& html, const statistics::Report& report) {
  const std::vector<Histogram>& histograms = report.histograms;
  if (histograms.empty()) return;
  const auto section = html.open("section", "", {{"id", "lengths"}});
  write_heading(html, "Lengths against their caps",
                "Every value that was written, passing or not. Hatched columns are over the cap.");
  write_folded(html, "histograms", histograms.size(), histograms_shown,
               [&](std::size_t index) { write_histogram(html, histograms[index]); });
}

}  // namespace holdform::html
