#include "terminal/problems.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "terminal/excerpt.hpp"

namespace holdform::terminal {

namespace {

using dialect::Level;
using lint::Problem;

std::size_t count_level(const std::vector<Problem>& problems, Level level) {
  return std::size_t(std::count_if(problems.begin(), problems.end(),
                                   [&](const Problem& one) { return one.level == level; }));
}

/// Indented lines within the page, unless one word is wider.
std::string indented(std::string_view text) {
  constexpr std::size_t indent = 2;
  std::string lines;
  std::size_t column = page_width;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    const bool fits = column + 1 + display_width(word) <= page_width;
    lines.append(fits ? " " : "\n" + std::string(indent, ' ')).append(word);
    column = (fits ? column + 1 : indent) + display_width(word);
  }
  return lines;
}

std::string marked_line(NamedText source, Span span, std::size_t line, Tone tone, Palette palette) {
  const std::string gutter = fmt::format("{:>5} | ", line);
  const Excerpt window = excerpt(source.text, span, page_width - gutter.size());
  const std::size_t width = std::max<std::size_t>(display_width(window.marked), 1);
  return fmt::format("{}{}{}{}\n{}{}{}", palette.paint(Tone::faint, gutter), window.before,
                     window.marked, window.after,
                     palette.paint(Tone::faint, fmt::format("{:>{}}", "| ", gutter.size())),
                     std::string(display_width(window.before), ' '),
                     palette.paint(tone, "^" + std::string(width - 1, '~')));
}

std::string list_problems(const std::vector<Problem>& problems, NamedText source, Palette palette) {
  std::string text;
  Position position;
  std::size_t offset = 0;
  for (const Problem& problem : problems) {
    // Problems come in the order of the text, so each is counted on from the last.
    const Position step = position_in(source.text.substr(offset), problem.span.begin - offset);
    position = {position.line + step.line - 1,
                step.line == 1 ? position.column + step.column - 1 : step.column};
    offset = problem.span.begin;
    const Tone tone = problem.level == Level::rejected ? Tone::bad : Tone::note;
    const std::string place =
        fmt::format("{}:{}:{}:", printable(source.name), position.line, position.column);
    text += fmt::format(
        "{} {}{}{}{}\n{}{}\n\n", palette.paint(Tone::strong, place),
        palette.paint(tone, fmt::format("{}[{}]", name(problem.level), problem.rule)),
        problem.path.empty() ? "" : " at ", keep_end(printable(problem.path), page_width),
        indented(printable(problem.message)),
        marked_line(source, problem.span, position.line, tone, palette),
        indented("fix: " + printable(problem.fix)));
  }
  return text;
}

std::string answer(const std::vector<Problem>& problems, Palette palette) {
  return dialect::accepted(problems) ? palette.paint(Tone::good, "accepted")
                                     : palette.paint(Tone::bad, "rejected");
}

std::string first_rejection(const std::vector<Problem>& problems) {
  const auto first = std::find_if(problems.begin(), problems.end(),
                                  [](const Problem& one) { return one.level == Level::rejected; });
  if (first == problems.end()) return {};
  const std::string last_token = first->path.substr(first->path.rfind('/') + 1);
  return "  " + keep_start(printable(first->rule == "keyword" ? last_token : first->rule), 24);
}

}  // namespace

std::string render_problems(const std::vector<Problem>& problems, const dialect::Dialect& dialect,
                            NamedText source, Palette palette) {
  return list_problems(problems, source, palette) +
         fmt::format("{} by {} (as of {})\n{} rejected, {} unenforced, {} advice\n",
                     answer(problems, palette), printable(dialect.name), dialect.date,
                     count_level(problems, Level::rejected),
                     count_level(problems, Level::unenforced),
                     count_level(problems, Level::advice));
}

std::string render_overview(const lint::Overview& overview, NamedText source, Palette palette) {
  std::string text = list_problems(overview.advice, source, palette);
  text +=
      palette.paint(Tone::strong, fmt::format("{:<24}{:<8}{:>10}{:>12}  {}", "Dialect", "Schema",
                                              "Rejected", "Unenforced", "First rejection")) +
      "\n";
  for (const lint::Fit& fit : overview.fits) {
    const bool enforces_nothing = fit.dialect->support("type") == dialect::Support::unenforced;
    text += fmt::format(
        "{:<24}{}{:>10}{:>12}{}\n", fit.dialect->name, answer(fit.problems, palette),
        count_level(fit.problems, Level::rejected),
        enforces_nothing ? "all" : std::to_string(count_level(fit.problems, Level::unenforced)),
        first_rejection(fit.problems));
  }
  return text + "\nAdd --for DIALECT to see each problem and its fix.\n";
}

}  // namespace holdform::terminal
