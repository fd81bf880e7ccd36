#include "batch/template.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "json/cursor.hpp"
#include "text/strings.hpp"

namespace holdform::batch {

namespace {

struct Place {
  std::string_view name;
  std::size_t length;
};

bool opens_name(unsigned char c) {
  return text::is_letter(char(c)) || c == '_' || c >= 0x80;
}

bool continues_name(unsigned char c) {
  return opens_name(c) || text::is_digit(char(c)) || c == ' ' || c == '-' || c == '.';
}

/// Whether braces around `inside` ask for a field, be it in a way that only another template
/// language understands. Such a place fails for want of the field, and so is never sent unfilled.
bool asks_for_a_field(std::string_view inside) {
  // As in {$name}, {{.Name}}, {{#each rows}} and {% if x %}.
  const std::string_view word =
      inside.substr(std::min(inside.find_first_not_of("$@#./% "), inside.size()));
  const auto name_end = std::find_if_not(word.begin(), word.end(), continues_name);
  if (std::none_of(word.begin(), name_end, opens_name)) return false;
  const std::string_view rest(name_end, word.end());
  if (rest.empty()) return true;
  if (!opens_name(word.front())) return false;
  // As in {items[0]}, {name!r}, {Price (EUR)} and {{ name | upper }}.
  if (std::string_view("[!(|").find(rest.front()) != std::string_view::npos) return true;
  // What remains is a format, as in {price:,.2f}, or else a list, an object, a type or a formula.
  const bool is_object =
      text::holds_one_of(rest, {": ", ":\"", ":'", ":[", ", "}) ||
      (rest.find(',') != std::string_view::npos && rest.find(':') != rest.rfind(':'));
  return !is_object &&
         std::string_view(",;=\\^+*<>\"").find(rest.front()) == std::string_view::npos;
}

std::optional<Place> place_between(std::string_view text, std::string_view open,
                                   std::string_view close) {
  if (!text.starts_with(open)) return std::nullopt;
  text.remove_prefix(open.size());
  const std::size_t size = std::min(text.find_first_of("{}\n"), text.size());
  const std::string_view inside = text::trimmed(text.substr(0, size));
  if (!text.substr(size).starts_with(close) || !asks_for_a_field(inside)) return std::nullopt;
  return Place{inside, open.size() + size + close.size()};
}

std::optional<Place> place_opening(std::string_view text) {
  const auto doubled = place_between(text, "{{", "}}");
  return doubled ? doubled : place_between(text, "{", "}");
}

json::Value follow_field(json::Value record, std::string_view name) {
  while (true) {
    const json::Value whole = find_field(record, name);
    const std::size_t dot = name.find('.');
    if (!whole.is_null() || dot == std::string_view::npos) return whole;
    record = find_field(record, name.substr(0, dot));
    name.remove_prefix(dot + 1);
  }
}

}  // namespace

json::Value find_field(json::Value record, std::string_view name) {
  for (const bool exactly : {true, false}) {
    std::optional<json::Value> found;
    for (const json::Member member : record.members()) {
      if (exactly ? member.name() != name : !json::same_name(member.name(), name)) continue;
      if (found) throw RecordError(fmt::format("two fields are named \"{}\"; rename one", name));
      found = member.value;
    }
    if (found) return *found;
  }
  return {};
}

Template::Template(std::string_view text) : texts_(1) {
  while (!text.empty()) {
    const std::size_t escape = text.starts_with('\\') ? 1 : 0;
    const auto place = place_opening(text.substr(escape));
    if (!place) {
      texts_.back() += text.front();
    } else if (escape != 0) {
      texts_.back() += text.substr(escape, place->length);
    } else {
      fields_.emplace_back(place->name);
      texts_.emplace_back();
    }
    text.remove_prefix(place ? escape + place->length : 1);
  }
}

std::string Template::fill(json::Value record) const {
  std::string filled = texts_.front();
  for (std::size_t index = 0; index < fields_.size(); ++index) {
    const json::Value value = follow_field(record, fields_[index]);
    if (value.is_null()) {
      const std::string& name = fields_[index];
      const bool is_plain = std::all_of(name.begin(), name.end(), continues_name);
      throw RecordError(fmt::format(
          "no field \"{0}\" for the template{1} (write \\{{{0}}} for the braces themselves)", name,
          is_plain ? "" : ", which knows no indexes, formats or filters"));
    }
    filled += value.is_string() ? std::string(value.string()) : json::to_string(value);
    filled += texts_[index + 1];
  }
  return filled;
}

}  // namespace holdform::batch
