#include "terminal/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "diagnose/verdict_state.hpp"
#include "terminal/excerpt.hpp"

namespace holdform::terminal {

namespace {

constexpr std::size_t most_places_shown = 30;
constexpr std::size_t widest_evidence_path = 28;
constexpr std::size_t quotation_width = 48;

std::string padded_to(std::string text, std::size_t width) {
  return text.append(width - std::min(width, display_width(text)), ' ');
}

}  // namespace

std::string render_evidence(const Verdict& verdict, Palette palette) {
  const std::vector<Evidence> found = verdict.evidence();
  if (found.empty()) return {};
  const std::string_view source = verdict.state().source->text();

  struct Line {
    std::string path, place, quotation;
  };
  std::vector<Line> lines;
  std::size_t path_width = 0;
  std::size_t place_width = 0;
  for (const Evidence& one : std::span(found).first(std::min(found.size(), most_places_shown))) {
    const auto begin = std::uint32_t(one.text.data() - source.data());
    const Excerpt window =
        excerpt(source, {begin, begin + std::uint32_t(one.text.size())}, quotation_width);
    const Line& line = lines.emplace_back(
        Line{keep_end(printable(one.path), widest_evidence_path),
             one.page > 0 ? fmt::format("page {}", one.page)
                          : fmt::format("line {}", position_in(source, begin).line),
             palette.paint(Tone::faint, window.before) +
                 palette.paint(Tone::good, "[" + window.marked + "]") +
                 palette.paint(Tone::faint, window.after) +
                 (one.match == Match::fuzzy ? " (a near match)" : "")});
    path_width = std::max(path_width, display_width(line.path));
    place_width = std::max(place_width, line.place.size());
  }
  std::string text = "found in the source:\n";
  for (const Line& line : lines) {
    text += fmt::format("  {}  {}  {}\n", padded_to(line.path, path_width),
                        padded_to(line.place, place_width), line.quotation);
  }
  if (found.size() > lines.size()) {
    text += fmt::format("  ... and {} (see --json or --html)\n",
                        counted(found.size() - lines.size(), "more value"));
  }
  return text;
}

}  // namespace holdform::terminal
