#include "terminal/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "terminal/excerpt.hpp"

namespace holdform::terminal {

namespace {

constexpr std::size_t max_path_width = 120;

Tone tone_of(const Finding& finding) {
  return finding.withholds_value() ? Tone::bad : Tone::note;
}

std::string headline(const Finding& finding, std::string_view file, Position position,
                     Palette palette) {
  const std::string place =
      fmt::format("{}:{}:{}:", printable(file), position.line, position.column);
  const std::string kind = fmt::format("{}[{}]",
                                       finding.recovered()    ? "note"
                                       : finding.is_warning() ? "warning"
                                                              : "error",
                                       name(finding.category()));
  std::string path = keep_end(printable(finding.path()), max_path_width);
  if (const std::string written = finding.written_path();
      written != finding.path() && !written.empty()) {
    const std::string shown = keep_end(printable(written), max_path_width);
    path = path.empty() ? shown : fmt::format("{} (written {})", path, shown);
  }
  return fmt::format("{} {}{}{}: {}\n", palette.paint(Tone::strong, place),
                     palette.paint(tone_of(finding), kind), path.empty() ? "" : " at ", path,
                     printable(finding.message()));
}

std::string underlined(const Finding& finding, std::string_view text, std::size_t line,
                       Palette palette) {
  const std::string gutter = fmt::format("{:>5} | ", line);
  // One column is left for a caret after the end of the line.
  const Excerpt window = excerpt(text, finding.span(), page_width - gutter.size() - 1);
  const std::string code = window.before + window.marked + window.after;
  if (code.empty()) return {};
  std::string underline(std::max<std::size_t>(display_width(window.marked), 1), '~');
  underline[0] = '^';
  return fmt::format("{}{}\n{}{}{}\n", palette.paint(Tone::faint, gutter), code,
                     palette.paint(Tone::faint, fmt::format("{:>{}}", "| ", gutter.size())),
                     std::string(display_width(window.before), ' '),
                     palette.paint(tone_of(finding), underline));
}

std::size_t count_findings(const Verdict& verdict, bool (Finding::*kind)() const) {
  return std::size_t(std::ranges::count_if(verdict.findings(), kind));
}

std::string conclusion(const Verdict& verdict, std::size_t errors, Palette palette) {
  const std::size_t notes = count_findings(verdict, &Finding::recovered);
  const std::size_t warnings = count_findings(verdict, &Finding::is_warning);
  std::string line =
      palette.paint(verdict.value() ? Tone::good : Tone::bad, name(verdict.outcome()));
  if (errors > 0) line += fmt::format(": no value; {}", counted(errors, "error"));
  if (notes > 0)
    line += fmt::format("{} {} mended", errors > 0 ? "," : ":", counted(notes, "fault"));
  if (warnings > 0) {
    line += fmt::format("{} {}", errors + notes > 0 ? "," : ":", counted(warnings, "doubt"));
  }
  return line + "\n";
}

}  // namespace

std::string render_findings(const Verdict& verdict, NamedText source, Palette palette) {
  const auto findings = verdict.findings();
  const std::size_t errors = count_findings(verdict, &Finding::withholds_value);

  // Notes come first in the text, and must not crowd out the reasons why there is no value.
  std::size_t errors_left = std::min(errors, max_findings_shown);
  std::size_t notes_left = max_findings_shown - errors_left;
  std::string text;
  for (const Finding& finding : findings) {
    std::size_t& left = finding.withholds_value() ? errors_left : notes_left;
    if (left == 0) continue;
    --left;
    const Position position = position_in(source.text, finding.span().begin);
    text += headline(finding, source.name, position, palette);
    text += underlined(finding, source.text, position.line, palette);
  }
  if (findings.size() > max_findings_shown) {
    text += fmt::format("... and {} (see --json)\n",
                        counted(findings.size() - max_findings_shown, "more finding"));
  }
  return text + conclusion(verdict, errors, palette);
}

}  // namespace holdform::terminal
