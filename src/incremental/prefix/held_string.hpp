// Recovery may put another value in the place of a string: the JSON that it holds, or the constant
// that it spells in another letter case. While it may, the string is kept from the matcher.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "prefix/match_settings.hpp"

namespace holdform::prefix {

class HeldString {
 public:
  explicit HeldString(const MatchSettings& settings)
      : constants_(settings.constants), may_be_json_(!settings.strict) {}

  /// Returns whether the string may still be replaced. `matcher` stands before it.
  [[nodiscard]] bool add(std::string_view part, TextMatcher& matcher);
  [[nodiscard]] const std::string& text() const { return text_; }

  /// For the whole string: the JSON to judge in its place, or "" if it must be taken on trust.
  [[nodiscard]] std::string stand_in(TextMatcher& matcher) const;

 private:
  [[nodiscard]] bool goes_on_as_json(std::size_t from, TextMatcher& matcher);

  std::string text_;
  /// Those that the text begins, but for letter case.
  std::vector<std::string_view> constants_;
  bool may_be_json_;
  bool has_room_for_json_ = false;
  /// Where the first character stands that is not white space, once it has come.
  std::size_t start_ = 0;
};

}  // namespace holdform::prefix
