#include "evidence/markup.hpp"

#include <array>
#include <charconv>
#include <cstdint>
#include <string>
#include <utility>

#include "text/strings.hpp"

namespace holdform::evidence {
namespace {

constexpr std::size_t longest_tag = 400;
constexpr std::size_t longest_entity = 10;

std::optional<Markup> read_tag(std::string_view text) {
  const bool closes = text.starts_with("</");
  const std::size_t start = closes ? 2 : 1;
  std::size_t end = start;
  while (end < text.size() && text::is_alnum(text[end])) ++end;
  if (end == start || end == text.size() || !text::is_letter(text[start])) return std::nullopt;
  if (text[end] != '>' && text[end] != '/' && !text::is_space(text[end])) return std::nullopt;
  const std::string name = text::lowered(text.substr(start, end - start));
  const std::size_t bare = end;
  while (end < text.size() && text[end] != '>' && text[end] != '<') ++end;
  if (end == text.size() || text[end] != '>') return std::nullopt;
  // In "a<b and c>d" there is no tag.
  if (end - bare > 2 && !text::holds(text.substr(bare, end - bare), "=")) return std::nullopt;

  if (text::is_one_of(name, {"td", "th"})) return Markup{end + 1, '|'};
  if (text::is_one_of(name, {"tr", "p", "div", "li", "br", "h1", "h2", "h3", "h4", "h5", "h6"})) {
    return Markup{end + 1, closes || name == "br" ? U'\n' : U' '};
  }
  const bool is_inline = text::is_one_of(
      name, {"b", "i", "u", "em", "strong", "span", "font", "small", "sup", "sub", "mark", "code"});
  if (is_inline || closes) return Markup{end + 1, '\0'};
  return std::nullopt;
}

std::optional<char32_t> named_character(std::string_view name) {
  static constexpr auto names = std::to_array<std::pair<std::string_view, char32_t>>({
      {"amp", '&'},    {"lt", '<'},     {"gt", '>'},     {"quot", '"'},    {"apos", '\''},
      {"nbsp", ' '},   {"shy", 0xAD},   {"ndash", U'–'}, {"mdash", U'—'},  {"lsquo", U'‘'},
      {"rsquo", U'’'}, {"ldquo", U'“'}, {"rdquo", U'”'}, {"euro", U'€'},   {"pound", U'£'},
      {"yen", U'¥'},   {"copy", U'©'},  {"reg", U'®'},   {"trade", U'™'},  {"szlig", U'ß'},
      {"times", U'×'}, {"deg", U'°'},   {"le", U'≤'},    {"ge", U'≥'},     {"plusmn", U'±'},
      {"bull", U'•'},  {"sect", U'§'},  {"minus", U'−'}, {"hellip", U'…'}, {"middot", U'·'},
  });
  for (const auto& [known, code] : names) {
    if (known == name) return code;
  }
  const bool has_accent = text::is_one_of(
      name.substr(1), {"acute", "grave", "uml", "circ", "tilde", "cedil", "ring", "slash"});
  if (has_accent && text::is_letter(name[0])) return char32_t(name[0]);
  return std::nullopt;
}

std::optional<Markup> read_entity(std::string_view text) {
  const std::size_t end = text.find(';');
  if (end == std::string_view::npos || end < 3) return std::nullopt;
  if (text[1] != '#') {
    const auto code = named_character(text.substr(1, end - 1));
    return code ? std::optional(Markup{end + 1, *code}) : std::nullopt;
  }
  const bool is_hex = text::to_lower(text[2]) == 'x';
  std::uint32_t code = 0;
  const char* const last = text.data() + end;
  const auto read = std::from_chars(text.data() + (is_hex ? 3 : 2), last, code, is_hex ? 16 : 10);
  if (read.ptr != last || code == 0 || code > 0x10FFFF) return std::nullopt;
  return Markup{end + 1, code};
}

}  // namespace

std::optional<Markup> read_markup(std::string_view text) {
  if (text.starts_with('<')) return read_tag(text.substr(0, longest_tag));
  return read_entity(text.substr(0, longest_entity));
}

}  // namespace holdform::evidence
