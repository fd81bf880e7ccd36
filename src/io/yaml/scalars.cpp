#include "yaml/scalars.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>

#include "text/strings.hpp"

namespace holdform::yaml {

namespace {

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

bool take_one_of(std::string_view& text, std::string_view marks) {
  if (text.find_first_of(marks) != 0) return false;
  text.remove_prefix(1);
  return true;
}

std::optional<std::string> number_in_base(std::string_view digits, int base) {
  std::uint64_t number = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, number, base);
  if (digits.empty() || stop != end) return std::nullopt;
  return error == std::errc() ? std::to_string(number) : "";
}

std::optional<std::string> number_of(std::string_view text) {
  if (text.starts_with("0x")) return number_in_base(text.substr(2), 16);
  if (text.starts_with("0o")) return number_in_base(text.substr(2), 8);
  std::string json = text.starts_with('-') ? "-" : "";
  take_one_of(text, "+-");
  if (text::is_one_of(text, {".inf", ".Inf", ".INF", ".nan", ".NaN", ".NAN"})) return "";
  std::string_view whole = take_digits(text);
  const std::string_view fraction = take_one_of(text, ".") ? take_digits(text) : "";
  if (whole.empty() && fraction.empty()) return std::nullopt;
  const std::string_view exponent = text;
  if (take_one_of(text, "eE")) {
    take_one_of(text, "+-");
    if (take_digits(text).empty()) return std::nullopt;
  }
  if (!text.empty()) return std::nullopt;
  whole.remove_prefix(std::min(whole.find_first_not_of('0'), whole.size()));
  json.append(whole.empty() ? "0" : whole).append(fraction.empty() ? "" : ".");
  return json.append(fraction).append(exponent);
}

}  // namespace

Scalar read_plain(std::string_view text) {
  if (text::is_one_of(text, {"", "~", "null", "Null", "NULL"})) return {json::Type::null};
  if (text::is_one_of(text, {"true", "True", "TRUE", "false", "False", "FALSE"})) {
    return {json::Type::boolean, text::lowered(text)};
  }
  if (const auto number = number_of(text)) return {json::Type::number, *number};
  return {json::Type::string};
}

}  // namespace holdform::yaml
