#include "json/lexical.hpp"

#include <charconv>

namespace holdform::json {
namespace {

constexpr std::size_t escape_bytes = 6;

std::optional<char32_t> read_code_unit(std::string_view text) {
  if (text.size() < escape_bytes || !text.starts_with("\\u")) return std::nullopt;
  std::uint32_t unit = 0;
  const char* const end = text.data() + escape_bytes;
  if (std::from_chars(text.data() + 2, end, unit, 16).ptr != end) return std::nullopt;
  return unit;
}

}  // namespace

std::optional<UnicodeEscape> read_unicode_escape(std::string_view text) {
  const auto high = read_code_unit(text);
  if (!high) return std::nullopt;
  if (*high >= 0xD800 && *high < 0xDC00) {
    const auto low = read_code_unit(text.substr(escape_bytes));
    if (low && *low >= 0xDC00 && *low < 0xE000) {
      return UnicodeEscape{0x10000 + ((*high - 0xD800) << 10U) + (*low - 0xDC00), 2 * escape_bytes};
    }
  }
  return UnicodeEscape{*high, escape_bytes};
}

}  // namespace holdform::json
