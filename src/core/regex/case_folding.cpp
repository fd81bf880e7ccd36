#include <string>

#include "regex/backtracker.hpp"
#include "regex/pattern.hpp"
#include "regex/syntax.hpp"
#include "text/utf8.hpp"

namespace holdform::regex {
namespace {

char32_t ascii_lower(char32_t code) {
  return code >= 'A' && code <= 'Z' ? code | 0x20 : code;
}

/// PCRE2 holds the folding table, and consults it for a back-reference.
bool fold_together(std::string_view left, std::string_view right) {
  static const Backtracker same_twice(parse(R"(^([^])(?i:\1)$)", Flavour::ecma));
  Budget budget;
  return same_twice.search(std::string(left).append(right), budget) == Match::yes;
}

}  // namespace

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  while (!left.empty() && !right.empty()) {
    std::size_t left_bytes = 0;
    std::size_t right_bytes = 0;
    const char32_t a = ascii_lower(text::next_code_point(left, left_bytes));
    const char32_t b = ascii_lower(text::next_code_point(right, right_bytes));
    if (a != b && ((a | b) < 0x80 ||
                   !fold_together(left.substr(0, left_bytes), right.substr(0, right_bytes))))
      return false;
    left.remove_prefix(left_bytes);
    right.remove_prefix(right_bytes);
  }
  return left.empty() && right.empty();
}

}  // namespace holdform::regex
