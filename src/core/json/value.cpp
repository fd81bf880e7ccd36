#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "holdform/json.hpp"
#include "json/number.hpp"
#include "json/pointer.hpp"

namespace holdform::json {
namespace {

std::optional<Value> child(Value parent, std::string_view token) {
  if (parent.is_object()) return parent.find(unescape_token(token));
  std::size_t index = 0;
  const char* const end = token.data() + token.size();
  const auto [stop, error] = std::from_chars(token.data(), end, index);
  const bool padded = token.size() > 1 && token.front() == '0';
  if (error != std::errc() || stop != end || padded || index >= parent.size()) return std::nullopt;
  return *std::next(parent.items().begin(), std::ptrdiff_t(index));
}

}  // namespace

std::string_view name(Type type) {
  static constexpr std::array<std::string_view, 6> names = {"null",   "boolean", "number",
                                                            "string", "array",   "object"};
  return names[std::size_t(type)];
}

std::optional<std::int64_t> Value::to_integer() const {
  return is_number() ? Number(digits()).to_integer() : std::nullopt;
}

std::optional<double> Value::to_double() const {
  if (!is_number()) return std::nullopt;
  const std::string_view text = digits();
#ifdef __EMSCRIPTEN__  // Its library has no from_chars for doubles, and no locale but "C".
  return std::strtod(std::string(text).c_str(), nullptr);
#else
  double result = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), result).ec == std::errc()) {
    return result;
  }
  const Number exact(text);
  const bool huge = exact > Number("1") || exact < Number("-1");
  return std::copysign(huge ? HUGE_VAL : 0.0, exact.is_negative() ? -1.0 : 1.0);
#endif
}

std::optional<Value> Value::find(std::string_view key) const {
  std::optional<Value> found;
  for (const Member member : members()) {
    if (member.name() == key) found = member.value;
  }
  return found;
}

std::optional<Value> Value::at(std::string_view pointer) const {
  std::optional<Value> value = *this;
  while (value && !pointer.empty()) {
    if (pointer.front() != '/') return std::nullopt;
    const std::string_view token = pointer.substr(1, pointer.find('/', 1) - 1);
    value = child(*value, token);
    pointer.remove_prefix(token.size() + 1);
  }
  return value;
}

}  // namespace holdform::json
