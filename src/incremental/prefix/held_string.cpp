#include "prefix/held_string.hpp"

#include <algorithm>
#include <array>

#include "json/writer.hpp"
#include "regex/pattern.hpp"
#include "text/ascii.hpp"
#include "text/utf8.hpp"

namespace holdform::prefix {
namespace {

/// How the values begin that recovery takes out of a string. Null is not among them.
constexpr std::string_view first_characters = "{[tf-0123456789";

bool allows_first(TextMatcher& matcher, char c) {
  return first_characters.find(c) != std::string_view::npos && matcher.allows({&c, 1});
}

}  // namespace

bool HeldString::add(std::string_view part, TextMatcher& matcher) {
  text_ += part;
  may_be_json_ = may_be_json_ &&
                 std::ranges::all_of(part, [&](char c) { return goes_on_as_json(c, matcher); });
  if (!constants_.empty()) {
    const std::size_t length = text::count_code_points(text_);
    std::erase_if(constants_, [&](std::string_view constant) {
      return !regex::equal_ignoring_case(text::first_code_points(constant, length), text_);
    });
  }
  return may_be_json_ || !constants_.empty();
}

bool HeldString::goes_on_as_json(char c, TextMatcher& matcher) {
  if (start_.empty() && (text::is_space(c) || c == '"')) {
    if (c == '"') start_ += c;
    has_room_for_json_ = has_room_for_json_ || std::ranges::any_of(first_characters, [&](char any) {
                           return allows_first(matcher, any);
                         });
    return has_room_for_json_;
  }
  if (start_.empty()) return allows_first(matcher, (start_ += c).front());
  const char first = start_.front();
  if (text::is_space(c) || first == '"' || first == '{' || first == '[') return true;
  if (first == 't' || first == 'f') {
    return std::string_view(first == 't' ? "true" : "false").starts_with(start_ += c);
  }
  return text::is_digit(c) || std::string_view(".eE+-").find(c) != std::string_view::npos;
}

std::string HeldString::stand_in(TextMatcher& matcher) const {
  const auto respells = [&](std::string_view constant) {
    return constant != text_ && regex::equal_ignoring_case(constant, text_);
  };
  if (std::ranges::any_of(constants_, respells)) return "";

  std::array<json::Document, 2> documents;
  std::string_view inner = text_;
  for (std::size_t round = 0; may_be_json_ && !documents.at(round % 2).read(inner); ++round) {
    const json::Value value = documents.at(round % 2).root();
    if (value.is_null()) break;
    // Where a string is allowed too, the rest of the value decides whether this one is read.
    if (!value.is_string()) {
      return value.is_container() || matcher.allows("\"") ? "" : json::to_string(value) + " ";
    }
    inner = value.string();
  }
  return json::quoted(text_);
}

}  // namespace holdform::prefix
