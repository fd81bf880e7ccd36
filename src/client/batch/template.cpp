// A prompt is full of braces that are no placeholders: JSON examples, types, formulas, choices such
// as {yes|no}. But a placeholder that is sent unfilled gets a confident answer about nothing. So
// braces are read in three ways:
//
//   {name}  {Price (EUR)}  {items[0]}  {n:.2f}   a field; a record that lacks it is refused
//   {yes|no}  {In/Out}  {f(x)}  {2x}             text, unless the record has such a field
//   {"a": 1}  {a: string}  {a, b}  {}            text
#include "batch/template.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <optional>

#include "json/cursor.hpp"
#include "records/totals.hpp"
#include "text/strings.hpp"

namespace holdform::batch {

namespace {

enum class Reading : std::uint8_t { text, text_or_field, field };

struct Braces {
  std::string_view name;
  Reading reading;
  std::size_t length;
};

bool opens_name(unsigned char c) {
  return text::is_letter(char(c)) || c == '_' || c >= 0x80;
}

bool continues_name(unsigned char c) {
  return opens_name(c) || text::is_digit(char(c)) || c == ' ' || c == '-' || c == '.';
}

std::string_view leading_name(std::string_view text) {
  return {text.begin(), std::find_if_not(text.begin(), text.end(), continues_name)};
}

/// For what follows a name, from its colon on: ":,.2f" is a format, and ": 1" or ":1,b:2" is not.
bool is_a_format(std::string_view rest) {
  const bool has_more_keys = rest.find(',') != std::string_view::npos && rest.rfind(':') > 0;
  return !has_more_keys && !text::holds_one_of(rest, {": ", ":\"", ":'", ":[", ", "});
}

Reading reading_of(std::string_view inside) {
  if (inside == "0" || text::holds_one_of(inside, {"\".join(", "'.join("})) return Reading::field;
  // As in {$name}, {{.Name}}, {{#each rows}} and {% if x %}.
  inside.remove_prefix(std::min(inside.find_first_not_of("$@#./% "), inside.size()));
  const std::string_view name = leading_name(inside);
  if (std::none_of(name.begin(), name.end(), opens_name)) return Reading::text;
  if (!opens_name(name.front())) return Reading::text_or_field;
  const std::string_view rest = inside.substr(name.size());
  if (rest.empty() || rest == "%") return Reading::field;
  switch (rest.front()) {
    case '[': return Reading::field;
    case '!': return rest.size() == 2 ? Reading::field : Reading::text;
    case ':': return is_a_format(rest) ? Reading::field : Reading::text;
    case '(': return text::holds_one_of(name, {" ", "."}) ? Reading::field : Reading::text_or_field;
    case '|':
    case '/':
    case '#':
    case '%':
    case '&':
    case '\'': return Reading::text_or_field;
    default: return rest == "?" ? Reading::text_or_field : Reading::text;
  }
}

std::optional<Braces> braces_between(std::string_view text, std::string_view open,
                                     std::string_view close) {
  if (!text.starts_with(open)) return std::nullopt;
  text.remove_prefix(open.size());
  const std::size_t size = std::min(text.find_first_of("{}\n"), text.size());
  const std::string_view inside = text::trimmed(text.substr(0, size));
  const Reading reading = text.substr(size).starts_with(close) ? reading_of(inside) : Reading::text;
  if (reading == Reading::text) return std::nullopt;
  return Braces{inside, reading, open.size() + size + close.size()};
}

std::optional<Braces> braces_opening(std::string_view text) {
  const auto doubled = braces_between(text, "{{", "}}");
  return doubled ? doubled : braces_between(text, "{", "}");
}

std::optional<json::Value> member_named(json::Value record, std::string_view name) {
  for (const bool exactly : {true, false}) {
    std::optional<json::Value> found;
    for (const json::Member member : record.members()) {
      if (exactly ? member.name() != name : !json::same_name(member.name(), name)) continue;
      if (found) throw RecordError(fmt::format("two fields are named \"{}\"; rename one", name));
      found = member.value;
    }
    if (found) return found;
  }
  return std::nullopt;
}

/// The cell of a table holds an object as JSON text, and what is inside a blank is blank.
std::optional<std::string> field_text(json::Value record, std::string_view name) {
  if (const auto whole = member_named(record, name)) {
    return whole->is_string() || whole->is_null() ? std::string(whole->string())
                                                  : json::to_string(*whole);
  }
  const std::size_t dot = name.find('.');
  const auto outer =
      dot == std::string_view::npos ? std::nullopt : member_named(record, name.substr(0, dot));
  if (!outer) return std::nullopt;
  if (records::is_blank_cell(*outer)) return "";
  json::Document cell;
  const bool holds_json = outer->is_string() && !cell.read(outer->string());
  return field_text(holds_json ? cell.root() : *outer, name.substr(dot + 1));
}

}  // namespace

json::Value find_field(json::Value record, std::string_view name) {
  return member_named(record, name).value_or(json::Value());
}

Template::Template(std::string_view text) : texts_(1) {
  while (!text.empty()) {
    const std::size_t escape = text.starts_with('\\') ? 1 : 0;
    const auto braces = braces_opening(text.substr(escape));
    if (!braces) {
      texts_.back() += text.front();
    } else if (escape != 0) {
      texts_.back() += text.substr(escape, braces->length);
    } else {
      Place& place = places_.emplace_back(Place{std::string(braces->name)});
      if (braces->reading == Reading::field) {
        fields_.push_back(place.name);
      } else {
        place.as_text = text.substr(0, braces->length);
      }
      texts_.emplace_back();
    }
    text.remove_prefix(braces ? escape + braces->length : 1);
  }
}

std::string Template::fill(json::Value record) const {
  std::string filled = texts_.front();
  for (std::size_t index = 0; index < places_.size(); ++index) {
    filled += places_[index].fill(record) + texts_[index + 1];
  }
  return filled;
}

std::string Template::Place::fill(json::Value record) const {
  if (const auto value = field_text(record, name)) return *value;
  const std::string_view start = leading_name(name);
  // {name|upper} and {len(name)} were meant as placeholders if the record has a `name`.
  const auto opens_with_field = [&](std::string_view part) {
    return field_text(record, text::trimmed(leading_name(part))).has_value();
  };
  const std::string_view argument = std::string_view(name).substr(name.rfind('(') + 1);
  if (!as_text.empty() && !opens_with_field(name) && !opens_with_field(argument)) return as_text;
  throw RecordError(fmt::format(
      "no field \"{0}\" for the template{1} (write \\{{{0}}} for the braces themselves)", name,
      start == name ? "" : ", which knows no indexes, formats or filters"));
}

}  // namespace holdform::batch
