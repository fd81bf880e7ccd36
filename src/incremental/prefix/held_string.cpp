#include "prefix/held_string.hpp"

#include <algorithm>

#include "json/writer.hpp"
#include "recover/encoded_value.hpp"
#include "recover/tolerant_syntax.hpp"
#include "regex/pattern.hpp"
#include "text/ascii.hpp"
#include "text/utf8.hpp"

namespace holdform::prefix {
namespace {

/// How the values begin that recovery takes out of a string.
constexpr std::string_view first_characters = "{[tfn-0123456789";

bool allows_first(TextMatcher& matcher, char c) {
  return recover::is_among(c, first_characters) && matcher.allows({&c, 1});
}

}  // namespace

bool HeldString::add(std::string_view part, TextMatcher& matcher) {
  text_ += part;
  may_be_json_ = may_be_json_ && goes_on_as_json(text_.size() - part.size(), matcher);
  if (!constants_.empty()) {
    const std::size_t length = text::count_code_points(text_);
    std::erase_if(constants_, [&](std::string_view constant) {
      return !regex::equal_ignoring_case(text::first_code_points(constant, length), text_);
    });
  }
  return may_be_json_ || !constants_.empty();
}

/// The text before `from` has passed already.
bool HeldString::goes_on_as_json(std::size_t from, TextMatcher& matcher) {
  start_ = recover::skip_space(text_, start_);
  const char first = recover::mark_at(text_, start_);
  if (start_ == text_.size() || first == '\\' || recover::quotes_at(text_, start_)) {
    has_room_for_json_ = has_room_for_json_ || std::ranges::any_of(first_characters, [&](char any) {
                           return allows_first(matcher, any);
                         });
    return has_room_for_json_;
  }
  if (from <= start_ && !allows_first(matcher, text::to_lower(first))) return false;
  if (recover::is_opener(first)) return true;

  const bool is_word = text::is_letter(first);
  const std::string_view word = std::string_view(text_).substr(start_, recover::longest_word);
  const auto is_begun = [&](const recover::Literal& literal) {
    return literal.word.starts_with(text::trim_end(word));
  };
  if (is_word && std::ranges::none_of(recover::literals, is_begun)) return false;
  const std::size_t rest = std::max(from, is_word ? start_ + word.size() : start_);
  return recover::skip(text_, rest, [&](char c) {
           return text::is_space(c) || (!is_word && recover::is_among(c, "0123456789.eE+-"));
         }) == text_.size();
}

std::string HeldString::stand_in(TextMatcher& matcher) const {
  const auto respells = [&](std::string_view constant) {
    return constant != text_ && regex::equal_ignoring_case(constant, text_);
  };
  if (std::ranges::any_of(constants_, respells)) return "";

  recover::EncodedValueReader reader;
  const auto value = may_be_json_ ? reader.read(text_) : std::nullopt;
  if (!value) return json::quoted(text_);
  // Where a string is allowed too, the rest of the value decides whether this one is read.
  return value->is_container() || matcher.allows("\"") ? "" : json::to_string(*value) + " ";
}

}  // namespace holdform::prefix
