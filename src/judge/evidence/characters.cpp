#include "evidence/characters.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <optional>
#include <span>

#include "evidence/markup.hpp"
#include "quantities/letters.hpp"
#include "text/ascii.hpp"
#include "text/code_points.hpp"
#include "text/utf8.hpp"

namespace holdform::evidence {
namespace {

utf8proc_category_t category_of(char32_t code) {
  return utf8proc_category(utf8proc_int32_t(code));
}

Character spelt(Kind kind, std::string_view folded) {
  Character character{.kind = kind, .size = std::uint8_t(folded.size())};
  std::ranges::copy(folded, character.bytes.begin());
  return character;
}

Character separator(char like) {
  return {.kind = Kind::separator, .size = 1, .bytes = {like}};
}

void append_code(Character& character, char32_t code) {
  if (character.size + 4U > character.bytes.size()) return;
  char* const start = character.bytes.data();
  character.size = std::uint8_t(text::encode(code, start + character.size) - start);
}

Character unchanged(Kind kind, char32_t code) {
  Character character{.kind = kind};
  append_code(character, code);
  return character;
}

Character fold_ascii(char c) {
  const char lower = text::to_lower(c);
  if (text::is_letter(c)) return spelt(Kind::letter, {&lower, 1});
  if (text::is_digit(c)) return spelt(Kind::digit, {&c, 1});
  if (c == '$' || c == '%' || c == '+') return spelt(Kind::symbol, {&c, 1});
  if (c == '&') return spelt(Kind::symbol, "and");
  if (c == '\n' || c == '\r' || c == '\f' || c == '\t') return separator(c);
  return separator(c < ' ' ? ' ' : c);
}

/// The characters for which Unicode's own folding gives nothing, or the wrong thing.
std::optional<Character> fold_exception(char32_t code) {
  // clang-format off
  switch (code) {
    case U'ı': return spelt(Kind::letter, "i");
    case U'ø': case U'Ø': return spelt(Kind::letter, "o");
    case U'ł': case U'Ł': return spelt(Kind::letter, "l");
    case U'đ': case U'Đ': return spelt(Kind::letter, "d");
    case U'æ': case U'Æ': return spelt(Kind::letter, "ae");
    case U'œ': case U'Œ': return spelt(Kind::letter, "oe");
    case U'‘': case U'’': case U'ʼ': case U'´': case U'′': case 0x05F3: return separator('\'');
    case U'“': case U'”': case U'„': case U'″': case 0x05F4: return separator('"');
    case U'‐': case U'‑': case U'‒': case U'−': case U'－': case 0x05BE: return separator('-');
    case U'–': case U'—': case U'―': case U'〜': return separator(long_dash);
    case U'。': case U'｡': case U'।': case 0x066B: return separator('.');
    case U'、': case U'､': case 0x060C: case 0x066C: return separator(',');
    case U'⁄': return separator('/');
    case U'│': case U'┃': case U'║': return separator('|');
    case U'®': case U'©': case U'™': case U'℠': case U'〒':
    case U'°': case U'º': return separator('*');  // People type º for °.
    case 0x0085: case 0x2028: case 0x2029: return separator('\n');
    case U'○': case U'◯': return spelt(Kind::unspaced, "〇");
    case U'☐': return spelt(Kind::symbol, "□");
    case U'×': return spelt(Kind::letter, "x");
    case U'＜': return spelt(Kind::symbol, "<");
    case U'＞': return spelt(Kind::symbol, ">");
    case U'‰': case U'≠': case U'≮': case U'≯': return unchanged(Kind::symbol, code);
    case 0x066A: return spelt(Kind::symbol, "%");
    case 0x00AD: return spelt(Kind::invisible, "-");
    case 0x0640: return Character{};  // It only stretches an Arabic word.
    default: break;
  }
  // clang-format on
  // Text from a PDF has these in place of the space between two directions of writing.
  if (text::within(code, 0x202A, 0x202E) || text::within(code, 0x2066, 0x2069))
    return separator('\0');
  if (text::within(code, 0x2500, 0x259F) || text::within(code, 0x25AA, 0x25AB))
    return separator('*');
  if (text::within(code, 0xFE00, 0xFE0F) || text::within(code, 0xE0100, 0xE01EF))
    return Character{};
  return std::nullopt;
}

bool is_accent(char32_t code) {
  return text::within(code, 0x0300, 0x036F) || text::within(code, 0x0591, 0x05C7) ||
         text::within(code, 0x064B, 0x065F) || code == 0x0670;
}

Kind kind_of_letter(char32_t code) {
  if (text::within(code, 0x1100, 0x115F)) return Kind::hangul;
  if (text::within(code, 0x1160, 0x11FF)) return Kind::mark;  // The rest of a Hangul syllable.
  if (text::within(code, 0x30A1, 0x30FF)) return Kind::katakana;
  const bool is_han_or_kana = text::within(code, 0x3005, 0x9FFF) ||
                              text::within(code, 0xF900, 0xFAFF) ||
                              text::within(code, 0x20000, 0x323AF);
  const bool is_southeast_asian =
      text::within(code, 0x0E00, 0x109F) || text::within(code, 0x1780, 0x17FF);
  return is_han_or_kana || is_southeast_asian ? Kind::unspaced : Kind::letter;
}

/// Unicode gives each script's digits in runs of ten, from zero.
char ascii_digit(char32_t code) {
  char32_t zero = code;
  while (category_of(zero - 1) == UTF8PROC_CATEGORY_ND) --zero;
  return char('0' + (code - zero) % 10);
}

/// For a character that has no decomposition.
Character fold_part(char32_t code) {
  if (code < 0x80) return fold_ascii(char(code));
  if (const auto exception = fold_exception(code)) return *exception;
  const utf8proc_category_t category = category_of(code);
  if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) {
    return unchanged(kind_of_letter(code), code);
  }
  if (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME) {
    if (!is_accent(code)) return unchanged(Kind::mark, code);
    return {.kind = Kind::accent, .accents = std::uint8_t(code % 0xFF + 1)};
  }
  switch (category) {
    case UTF8PROC_CATEGORY_ND: return fold_ascii(ascii_digit(code));
    case UTF8PROC_CATEGORY_NL: return unchanged(kind_of_letter(code), code);
    case UTF8PROC_CATEGORY_NO:
    case UTF8PROC_CATEGORY_SC:
    case UTF8PROC_CATEGORY_SM:
    case UTF8PROC_CATEGORY_SO:
    case UTF8PROC_CATEGORY_CN: return unchanged(Kind::symbol, code);
    case UTF8PROC_CATEGORY_CF: return {};
    case UTF8PROC_CATEGORY_ZS: return separator(' ');
    default: return separator('*');
  }
}

Character fold_code(char32_t code) {
  if (const auto exception = fold_exception(code)) return *exception;
  std::array<utf8proc_int32_t, 18> parts{};  // The longest decomposition in Unicode.
  const auto count = utf8proc_decompose_char(
      utf8proc_int32_t(code), parts.data(), parts.size(),
      utf8proc_option_t(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD), nullptr);
  if (count < 1 || count > std::ssize(parts)) return fold_part(code);

  Character whole = fold_part(char32_t(parts[0]));
  bool is_fraction = false;
  for (const utf8proc_int32_t next : std::span(parts).first(std::size_t(count)).subspan(1)) {
    const Character part = fold_part(char32_t(next));
    is_fraction |= char32_t(next) == U'⁄';
    if (whole.kind == Kind::separator) {
      if (part.kind < Kind::mark) whole = part;  // As in ㈱, which is (株).
    } else if (part.kind <= Kind::mark && whole.size + part.size <= std::ssize(whole.bytes)) {
      std::ranges::copy(part.folded(), whole.bytes.begin() + whole.size);
      whole.size += part.size;
    }
    whole.accents += part.accents;
  }
  if (is_fraction) return unchanged(Kind::symbol, code);
  if (whole.kind == Kind::digit && category_of(code) != UTF8PROC_CATEGORY_ND) {
    whole.kind = Kind::small_digit;
  }
  return whole;
}

/// A text uses few different characters, and folding one takes several look-ups.
Character fold_cached(char32_t code) {
  struct Entry {
    char32_t code = 0;
    Character character;
  };
  thread_local std::array<Entry, 1024> cache;
  Entry& entry = cache[code % cache.size()];
  if (entry.code != code) entry = {code, fold_code(code)};
  return entry.character;
}

/// Hebrew PDFs often give the letter nun as ð, which has its code in Windows-1255. Converters then
/// put marks of direction around it, as around any Latin letter.
std::optional<Character> read_nun(std::string_view text, std::size_t start, std::size_t& offset) {
  constexpr std::string_view eth = "ð";
  constexpr std::string_view embedded_eth = "\xE2\x80\xAAð\xE2\x80\xAC";  // U+202A, U+202C.
  const std::string_view rest = text.substr(start);
  const std::string_view spelling = rest.starts_with(eth) ? eth : embedded_eth;
  if (!rest.starts_with(spelling)) return std::nullopt;
  constexpr std::size_t reach = 6;
  const std::string_view near =
      text.substr(start - std::min(start, reach), spelling.size() + 2 * reach);
  if (near.find('\xD7') == std::string_view::npos) return std::nullopt;  // Opens a Hebrew letter.
  offset = start + spelling.size();
  return spelt(Kind::letter, "נ");
}

/// Before a number, < and > compare. Elsewhere they are brackets, or mark a quotation.
Character read_angle(char angle, std::string_view text, std::size_t start, std::size_t& offset) {
  const std::string_view rest = text.substr(offset, 4);
  const std::size_t next = rest.find_first_not_of("= $-.");
  const bool quotes = angle == '>' && rest.starts_with(' ') &&
                      (start == 0 || text[start - 1] == '\n' || text[start - 1] == '>');
  const bool ends_tag = angle == '>' && start > 0 && text[start - 1] == '"';
  if (quotes || ends_tag || next == std::string_view::npos || !text::is_digit(rest[next])) {
    return separator(angle);
  }
  if (!rest.starts_with('=')) return spelt(Kind::symbol, {&angle, 1});
  ++offset;
  return spelt(Kind::symbol, angle == '<' ? "≤" : "≥");
}

}  // namespace

Character read_character(std::string_view text, std::size_t& offset) {
  const std::size_t start = offset;
  char32_t code = text::next_code_point(text, offset);
  if (code == '<' || code == '&') {
    if (const auto markup = read_markup(text.substr(start))) {
      offset = start + markup->size;
      if (code == '<') return separator(char(markup->code));
      code = markup->code;
    }
  }
  if (code == U'ð' || code == 0x202A) {
    if (const auto nun = read_nun(text, start, offset)) return *nun;
  }
  if (code >= 0x80) return fold_cached(code);
  if (const std::size_t size =
          code == 0x1B ? quantities::colour_code_size(text.substr(start)) : 0) {
    offset = start + size;
    return {};
  }
  if (code == '<' || code == '>') return read_angle(char(code), text, start, offset);
  // As in C#, where "Invoice#12" only has a label.
  const bool is_sharp = code == '#' && start > 0 && text::is_letter(text[start - 1]) &&
                        (start == 1 || !text::is_alnum(text[start - 2]));
  return is_sharp ? spelt(Kind::symbol, "#") : fold_ascii(char(code));
}

bool starts_lower(std::string_view text) {
  std::size_t offset = 0;
  return !text.empty() && category_of(text::next_code_point(text, offset)) == UTF8PROC_CATEGORY_LL;
}

}  // namespace holdform::evidence
