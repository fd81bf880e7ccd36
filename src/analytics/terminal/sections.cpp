#include "terminal/sections.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "statistics/wording.hpp"
#include "terminal/excerpt.hpp"
#include "text/wording.hpp"

namespace holdform::terminal {

namespace {

constexpr std::size_t usual_fields = 5;

std::string on_one_line(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](char byte) { return byte == '\n' || byte == '\r'; }, ' ');
  return text;
}

std::string example_lines(const statistics::Example& example, Palette palette) {
  const std::size_t width = page_width - example_indent.size();
  std::string text =
      fmt::format("{}{}\n", example_indent, palette.paint(Tone::faint, origin_of(example, width)));
  if (example.message.empty()) return text;

  const auto begin = std::uint32_t(example.before.size());
  const Excerpt window = excerpt(on_one_line(example.before + example.marked + example.after),
                                 {begin, begin + std::uint32_t(example.marked.size())}, width - 2);
  text += fmt::format("{}{}\n", example_indent, keep_start(printable(example.message), width));
  if (window.marked.empty()) return text;
  return text + fmt::format("{}{}{}{}\n", example_indent, window.before,
                            palette.paint(Tone::bad, "»" + window.marked + "«"), window.after);
}

}  // namespace

/// The file's name and the line matter most, then the id, then the folder.
std::string origin_of(const statistics::Example& example, std::size_t width) {
  const std::string place = printable(fmt::format("{}:{}", example.file, example.line));
  const std::string id =
      example.id == "null" ? "" : ", id " + printable(statistics::key_text(example.id));
  const std::size_t slash = place.rfind('/');
  const std::size_t needed =
      display_width(slash == std::string::npos ? place : "…" + place.substr(slash));
  const std::size_t left = width - std::min(width, display_width(id));
  return keep_start(
      keep_end(place, std::min(width, std::max(needed, left))) + (needed < width ? id : ""), width);
}

std::string paragraph(std::string_view text, std::string_view lead) {
  const std::size_t indent = display_width(lead);
  std::string lines(lead);
  std::size_t used = 0;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(' '), text.size());
    const std::string word = keep_start(text.substr(0, end), page_width - indent);
    text.remove_prefix(std::min(end + 1, text.size()));
    if (used > 0) {
      const bool fits = indent + used + 1 + display_width(word) <= page_width;
      lines += fits ? " " : "\n" + std::string(indent, ' ');
      used = fits ? used + 1 : 0;
    }
    lines += word;
    used += display_width(word);
  }
  return lines + "\n";
}

std::string heading(std::string_view title, Palette palette, std::size_t shown, std::size_t count) {
  const std::string cut =
      shown < count ? fmt::format(" ({} of {}; --all lists every one)", shown, grouped(count)) : "";
  return fmt::format("\n{}{}\n", palette.paint(Tone::strong, title), cut);
}

std::string with_interval(const statistics::Rate& rate) {
  return statistics::percent_text(rate.value) + " (" + statistics::interval_text(rate) + ")";
}

std::string listed(const std::vector<statistics::Named>& counts) {
  std::string list;
  for (const statistics::Named& one : counts) {
    text::append_listed(list, one.name + " " + grouped(one.count));
  }
  return list;
}

std::string skip_note(const std::vector<statistics::Named>& skips) {
  return skips.empty() ? "" : " Skipped: " + listed(skips) + ".";
}

std::string field_section(std::string_view title, const std::vector<statistics::FieldRow>& rows,
                          SummaryOptions options) {
  if (rows.empty()) return {};
  const std::size_t shown = options.shown(rows.size(), usual_fields);
  std::string text = heading(title, options.palette, shown, rows.size());
  for (std::size_t index = 0; index < shown; ++index) {
    const statistics::FieldRow& row = rows[index];
    std::string line(statistics::words_for(row.category).title);
    if (!row.field.empty()) line += " at " + row.field;
    if (!row.schema.empty()) line += " in " + row.schema;
    line += " (" + row.category;
    if (row.unrecovered < row.attempts) {
      line += fmt::format("; {} recovered", grouped(row.attempts - row.unrecovered));
    }
    line += ")";
    text += paragraph(printable(line), fmt::format("{:>6}  ", grouped(row.attempts)));
    if (row.unrecovered > 0 || options.all) {
      text += example_lines(row.examples.front(), options.palette);
    }
  }
  return text;
}

GroupLabels::GroupLabels(const std::vector<std::string>& by,
                         const std::vector<const statistics::Group*>& groups) {
  for (std::size_t field = 0; field < by.size(); ++field) {
    const auto differs = [&](const statistics::Group* group) {
      return group->key[field] != groups.front()->key[field];
    };
    if (std::none_of(groups.begin(), groups.end(), differs)) continue;
    fields_.push_back(field);
    text::append_listed(title_, printable(by[field]));
  }
}

std::string GroupLabels::of(const statistics::Group& group) const {
  std::string label;
  for (const std::size_t field : fields_) {
    text::append_listed(label, printable(statistics::key_text(group.key[field])));
  }
  return label;
}

}  // namespace holdform::terminal
