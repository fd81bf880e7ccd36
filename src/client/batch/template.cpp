#include "batch/template.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "json/cursor.hpp"
#include "text/ascii.hpp"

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

std::optional<Place> place_between(std::string_view text, std::string_view open,
                                   std::string_view close) {
  if (!text.starts_with(open)) return std::nullopt;
  text.remove_prefix(open.size());
  const auto size =
      std::size_t(std::find_if_not(text.begin(), text.end(), continues_name) - text.begin());
  const std::size_t first = text.find_first_not_of(' ');
  if (first >= size || !opens_name(text[first]) || !text.substr(size).starts_with(close)) {
    return std::nullopt;
  }
  const std::size_t last = text.find_last_not_of(' ', size - 1);
  return Place{text.substr(first, last + 1 - first), open.size() + size + close.size()};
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
      throw RecordError(fmt::format(
          "no field \"{0}\" for the template (write \\{{{0}}} for the braces themselves)",
          fields_[index]));
    }
    filled += value.is_string() ? std::string(value.string()) : json::to_string(value);
    filled += texts_[index + 1];
  }
  return filled;
}

}  // namespace holdform::batch
