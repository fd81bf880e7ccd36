#include "terminal/text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "text/controls.hpp"

namespace holdform::terminal {

namespace {

constexpr std::string_view ellipsis = "…";

struct Character {
  std::int32_t code_point;  // Negative for a byte that is not UTF-8.
  std::size_t bytes;

  [[nodiscard]] std::size_t width() const { return std::size_t(utf8proc_charwidth(code_point)); }
};

Character first_character(std::string_view text) {
  std::int32_t code_point = -1;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(text.data()),
                                      utf8proc_ssize_t(text.size()), &code_point);
  return bytes > 0 ? Character{code_point, std::size_t(bytes)} : Character{-1, 1};
}

std::string escape(std::int32_t code_point) {
  switch (code_point) {
    case '\n': return "\\n";
    case '\r': return "\\r";
    case '\t': return "\\t";
    default: return fmt::format("\\u{:04x}", code_point);
  }
}

std::string spell_out(std::string_view text, bool keep_line_feeds) {
  std::string shown;
  shown.reserve(text.size());
  while (true) {
    const auto plain =
        std::find_if(text.begin(), text.end(), [](char byte) { return byte < ' ' || byte > '~'; });
    shown.append(text.begin(), plain);
    text = {plain, text.end()};
    if (text.empty()) return shown;

    const Character next = first_character(text);
    if (next.code_point < 0) {
      shown += fmt::format("\\x{:02x}", unsigned(static_cast<unsigned char>(text[0])));
    } else if (text::steers_display(char32_t(next.code_point)) &&
               !(keep_line_feeds && text[0] == '\n')) {
      shown += escape(next.code_point);
    } else {
      shown += text.substr(0, next.bytes);
    }
    text.remove_prefix(next.bytes);
  }
}

/// The bytes of the longest start of `text` that fits `width` columns.
std::size_t bytes_within(std::string_view text, std::size_t width) {
  std::size_t end = 0;
  while (end < text.size()) {
    const Character next = first_character(text.substr(end));
    if (next.width() > width) break;
    width -= next.width();
    end += next.bytes;
  }
  return end;
}

}  // namespace

std::string printable(std::string_view text) {
  return spell_out(text, false);
}

std::string printable_lines(std::string_view text) {
  return spell_out(text, true);
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const Character next = first_character(text);
    width += next.width();
    text.remove_prefix(next.bytes);
  }
  return width;
}

std::string keep_start(std::string_view text, std::size_t width) {
  if (bytes_within(text, width) == text.size()) return std::string(text);
  if (width == 0) return {};
  return std::string(text.substr(0, bytes_within(text, width - 1))).append(ellipsis);
}

std::string keep_end(std::string_view text, std::size_t width) {
  const std::size_t whole = display_width(text);
  if (whole <= width) return std::string(text);
  if (width == 0) return {};
  text.remove_prefix(bytes_within(text, whole - (width - 1)));
  // A wide character may straddle the cut.
  if (display_width(text) >= width) text.remove_prefix(first_character(text).bytes);
  return std::string(ellipsis).append(text);
}

std::string Palette::paint(Tone tone, std::string_view text) const {
  constexpr std::array codes = {"1", "2", "1;31", "1;32", "1;36"};
  if (!colour) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes[std::size_t(tone)], text);
}

}  // namespace holdform::terminal
