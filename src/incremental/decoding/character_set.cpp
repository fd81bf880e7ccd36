#include "decoding/character_set.hpp"

#include <algorithm>

#include "matcher/string_lexer.hpp"
#include "text/utf8.hpp"

namespace holdform::decoding {
namespace {

/// Beyond ASCII, `.` and `\S` leave out only some of these.
const regex::Ranges& wide_spaces() {
  static const regex::Ranges ranges{{0x80, 0xA0},     {0x1680, 0x1680}, {0x2000, 0x200A},
                                    {0x2028, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000},
                                    {0xD800, 0xDFFF}, {0xFEFF, 0xFEFF}};
  return ranges;
}

/// Whether one of the ranges of wide spaces holds all from `first` to `last`.
bool are_wide_spaces(char32_t first, char32_t last) {
  return std::ranges::any_of(wide_spaces(), [&](regex::Range range) {
    return range.first <= first && last <= range.last;
  });
}

}  // namespace

CharacterSet CharacterSet::looping(const automaton::Automaton& automaton, automaton::State state) {
  CharacterSet characters;
  for (std::uint8_t byte = 0; byte < 0x80; ++byte) {
    if (matcher::StringLexer::is_plain(byte) && automaton.next(state, byte) == state)
      characters.set(byte);
  }
  char32_t next = 0x80;
  bool has_gap = false;
  for (const automaton::Edge& edge : automaton.edges(state)) {
    if (edge.target != state || edge.last < next) continue;
    if (edge.first > next && !are_wide_spaces(next, edge.first - 1)) return characters;
    has_gap |= edge.first > next;
    next = edge.last + 1;
  }
  if (next <= regex::max_code_point) return characters;
  characters.set(wide);
  if (!has_gap) characters.set(wide_space);
  return characters;
}

CharacterSet CharacterSet::hidden_in(std::string_view token) {
  CharacterSet characters;
  for (std::size_t offset = 0; offset < token.size();) {
    if (static_cast<std::uint8_t>(token[offset]) >= 0x80 &&
        text::sequence_length(token.substr(offset)) == 0) {
      characters.set(irregular);
      break;
    }
    const char32_t code = text::next_code_point(token, offset);
    if (code >= 0x80 && are_wide_spaces(code, code)) characters.set(wide_space);
  }
  return characters;
}

}  // namespace holdform::decoding
