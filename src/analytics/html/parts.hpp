// The sections of the page, and what they share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>

#include "html/html.hpp"
#include "statistics/report.hpp"
#include "text/wording.hpp"

namespace holdform::html {

using text::counted;
using text::grouped;

/// All that comes before the body, the style sheet included.
void write_report_head(Html& html, std::string_view title);
void write_groups(Html& html, const statistics::Report& report);
void write_histograms(Html& html, const statistics::Report& report);
void write_fields(Html& html, const statistics::Report& report);

/// A share from 0 to 1 as "12.5".
[[nodiscard]] inline std::string percent_digits(double share) {
  const long tenths = std::lround(share * 1000);
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10);
}

[[nodiscard]] inline std::string percent(double share) {
  return percent_digits(share) + "%";
}

[[nodiscard]] inline std::string interval(const statistics::Rate& rate) {
  return percent_digits(rate.low) + "–" + percent(rate.high);
}

[[nodiscard]] inline double share_of(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : double(part) / double(whole);
}

inline void write_heading(Html& html, std::string_view title, std::string_view explanation) {
  html.leaf("h2", "", title);
  html.leaf("p", "note", explanation);
}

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
