#include <fmt/core.h>

#include <algorithm>

#include "bench/views.hpp"

namespace holdform::bench {

namespace {

constexpr std::size_t label_width = 24;
constexpr std::size_t square_width = 14;

std::string fitted(std::string_view text, std::size_t width) {
  std::string kept = terminal::keep_start(terminal::printable(text), width - 1);
  return kept.append(width - terminal::display_width(kept), ' ');
}

void end_line(std::string& text) {
  text.erase(text.find_last_not_of(' ') + 1) += '\n';
}

std::string square(const Figures& figures, terminal::Palette palette) {
  using terminal::Tone;
  constexpr std::array shades{"····", "░░░░", "▒▒▒▒", "▓▓▓▓", "████"};
  constexpr std::array tones{Tone::bad, Tone::bad, Tone::note, Tone::note, Tone::good};
  if (figures.runs == 0) return fitted("not run", square_width);
  const std::size_t level = heat(figures);
  return palette.paint(tones.at(level), shades.at(level)) +
         fmt::format(" {:<{}}", fmt::format("{}/{}", figures.strict(), figures.runs),
                     square_width - 5);
}

/// The models from `first` up to `last`, side by side.
std::string map_block(const Grid& grid, std::size_t first, std::size_t last,
                      terminal::Palette palette) {
  std::string text;
  const auto write_line = [&](const std::string& label, std::size_t schema, auto show) {
    text += fitted(label, label_width);
    for (std::size_t model = first; model < last; ++model) {
      for (std::size_t arm = 0; arm < grid.arms; ++arm) text += show(grid.at(model, schema, arm));
      text.append((2 - grid.arms) * square_width, ' ');
    }
    end_line(text);
  };
  text.append(label_width, ' ');
  for (std::size_t model = first; model < last; ++model) {
    // Names that share a provider differ at their ends. The last has the rest of the line.
    const std::size_t width = (first + 1 == last ? 4 : 2) * square_width;
    text += fitted(terminal::keep_end(terminal::printable(grid.at(model, 0, 0).model()), width - 1),
                   width);
  }
  end_line(text);
  write_line("", 0, [](const Cell& cell) { return fitted(name(cell.arm), square_width); });
  for (std::size_t schema = 0; schema < grid.schemas; ++schema) {
    write_line(grid.at(0, schema, 0).subject.label(), schema,
               [&](const Cell& cell) { return square(cell.figures(), palette); });
  }
  return text;
}

std::string details(const Grid& grid, std::size_t model, terminal::Palette palette) {
  std::string text =
      palette.paint(terminal::Tone::strong, terminal::printable(grid.at(model, 0, 0).model()));
  text += "\n" + terminal::render_table(detail_rows(grid, model), palette);
  for (std::size_t schema = 0; schema < grid.schemas; ++schema) {
    for (std::size_t arm = 0; arm < grid.arms; ++arm) {
      const Cell& cell = grid.at(model, schema, arm);
      if (const std::string failed = failures(cell.figures()); !failed.empty()) {
        text += fmt::format("  {} {}: {}\n", terminal::printable(cell.subject.name), name(cell.arm),
                            failed);
      }
    }
  }
  return text;
}

std::string milliseconds_text(std::optional<std::int64_t> time) {
  return time ? terminal::grouped(std::uint64_t(*time)) : "-";
}

}  // namespace

std::size_t heat(const Figures& figures) {
  if (figures.strict() == 0) return 0;
  return 1 + 3 * figures.strict() / figures.runs;
}

std::string failures(const Figures& figures) {
  std::string text;
  for (std::size_t index = 0; index < bucket_words.size(); ++index) {
    if (Bucket(index) == Bucket::strict || figures.buckets[index] == 0) continue;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", figures.buckets[index],
                        bucket_words[index].brief);
  }
  return text;
}

std::vector<terminal::Row> detail_rows(const Grid& grid, std::size_t model) {
  std::vector<terminal::Row> rows{
      {"Cell", "Strict, 95%", "p50 ms", "p95 ms", "Tokens in", "Tokens out", "Cost"}};
  for (std::size_t schema = 0; schema < grid.schemas; ++schema) {
    for (std::size_t arm = 0; arm < grid.arms; ++arm) {
      const Cell& cell = grid.at(model, schema, arm);
      const Figures sum = cell.figures();
      rows.push_back(
          {fmt::format("{} {}", terminal::printable(cell.subject.name), name(cell.arm)),
           fmt::format("{:.0f}–{:.0f}%", 100 * sum.strict_rate.low, 100 * sum.strict_rate.high),
           milliseconds_text(sum.p50), milliseconds_text(sum.p95),
           terminal::grouped(sum.usage.input_tokens), terminal::grouped(sum.usage.output_tokens),
           sum.cost ? fmt::format("{:.4f}", *sum.cost) : "-"});
    }
  }
  return rows;
}

std::string to_text(const Grid& grid, terminal::Palette palette) {
  std::string text;
  for (std::size_t model = 0; model < grid.models; ++model) {
    text += details(grid, model, palette) + "\n";
  }
  // The map comes last, where a terminal leaves it in view.
  text += palette.paint(terminal::Tone::strong, "Runs that met the schema") + "\n";
  for (std::size_t first = 0; first < grid.models; first += 2) {
    text += "\n" + map_block(grid, first, std::min(first + 2, grid.models), palette);
  }
  return text;
}

}  // namespace holdform::bench
