#include "align/scalars.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "text/ascii.hpp"
#include "text/strings.hpp"

namespace holdform::align {
namespace {

/// The sign, the significant digits and the power of ten.
std::string number_key(std::string_view written) {
  const std::size_t exponent_at = std::min(written.find_first_of("eE"), written.size());
  std::int64_t power =
      exponent_at < written.size() ? std::stoll(std::string(written.substr(exponent_at + 1))) : 0;
  std::string digits;
  bool is_fraction = false;
  for (const char c : written.substr(0, exponent_at)) {
    if (is_fraction) --power;
    if (c == '.') is_fraction = true;
    if (text::is_digit(c) && (c != '0' || !digits.empty())) digits += c;
  }
  for (; digits.ends_with('0'); ++power) digits.pop_back();
  if (digits.empty()) return "0";
  return (written.starts_with('-') ? "-" : "+") + digits + "e" + std::to_string(power);
}

std::string folded_words(std::string_view written) {
  std::string folded;
  for (const char c : text::trimmed(written)) {
    if (!text::is_space(c)) {
      folded += text::to_lower(c);
    } else if (!folded.ends_with(' ')) {
      folded += ' ';
    }
  }
  return folded;
}

/// Whether the space, comma or full stop at `at` changes what the folded `words` say.
bool mark_counts(std::string_view words, std::size_t at, bool is_address) {
  const auto near = [&](std::ptrdiff_t step) {
    const std::size_t place = at + std::size_t(step);
    return place < words.size() ? words[place] : ' ';
  };
  const auto is_digit = [&](std::ptrdiff_t step) { return text::is_digit(near(step)); };
  if (near(0) == ' ') {
    if (!is_digit(-1) || !is_digit(1)) return false;
    // Account and telephone numbers come in groups, but "1 2" is not 12, nor "1 15/16" a 115th.
    const bool opens_fraction = near(2) == '/' || (is_digit(2) && near(3) == '/');
    return opens_fraction || !(is_digit(2) || (is_digit(-2) && is_digit(-3)));
  }
  if (is_digit(1)) return !text::is_letter(near(-1)) || is_address;
  if (near(1) == ' ' && is_digit(2)) return is_digit(-1) || (near(-1) == ' ' && is_digit(-2));
  if (near(0) == ',' || !text::is_letter(near(1))) return false;
  // The full stop of "example.com" counts, and that of "U.S." does not.
  return is_address || !text::is_letter(near(-1)) || text::is_alnum(near(-2));
}

std::optional<std::string> text_key(std::string_view written) {
  const std::string words = folded_words(written);
  if (words.empty()) return std::nullopt;
  const bool is_address = text::holds(words, "@") || text::holds(words, "://");
  std::string key = "\"";
  for (std::size_t at = 0; at < words.size(); ++at) {
    const bool is_mark = words[at] == ' ' || words[at] == ',' || words[at] == '.';
    if (!is_mark || mark_counts(words, at, is_address)) key += words[at];
  }
  // Text of marks alone, such as a separator, has nothing else to tell it apart.
  return key.size() > 1 ? key : key + words;
}

}  // namespace

std::optional<std::string> scalar_key(json::Value scalar) {
  if (scalar.is_string()) return text_key(scalar.string());
  if (scalar.is_number()) return number_key(scalar.digits());
  if (scalar.is_boolean()) return scalar.is_true() ? "true" : "false";
  return std::nullopt;
}

}  // namespace holdform::align
