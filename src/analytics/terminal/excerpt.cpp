#include "terminal/excerpt.hpp"

#include <algorithm>

#include "terminal/text.hpp"

namespace holdform::terminal {

namespace {

/// Bytes to look at on each side: far more than fill a window, so that a character which is
/// split there is never shown.
constexpr std::size_t reach = 1024;

/// A tab's width depends on its column and on the terminal, so no underline could follow it.
std::string shown(std::string_view text) {
  std::string spaced;
  for (const char byte : text) {
    if (byte == '\t') {
      spaced += "    ";
    } else {
      spaced += byte;
    }
  }
  return printable(spaced);
}

}  // namespace

Excerpt excerpt(std::string_view text, Span span, std::size_t width) {
  const std::size_t begin = std::min<std::size_t>(span.begin, text.size());
  std::string_view head = text.substr(begin - std::min(begin, reach), std::min(begin, reach));
  head.remove_prefix(head.rfind('\n') + 1);
  std::string_view rest = text.substr(begin, reach);
  rest = rest.substr(0, rest.find('\n'));
  if (rest.ends_with('\r')) rest.remove_suffix(1);
  const std::size_t length = std::min<std::size_t>(span.end - span.begin, rest.size());

  Excerpt window{shown(head), shown(rest.substr(0, length)), shown(rest.substr(length))};
  // The marked text comes first, then what leads up to it; each side keeps a little.
  const std::size_t after = std::min(display_width(window.after), width / 8);
  const std::size_t before = std::min(display_width(window.before), width / 3);
  window.marked = keep_start(window.marked, width - before - after);
  const std::size_t room = width - display_width(window.marked);
  window.before = keep_end(window.before, room - after);
  window.after = keep_start(window.after, room - display_width(window.before));
  return window;
}

}  // namespace holdform::terminal
