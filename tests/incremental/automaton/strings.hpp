#pragma once

#include <array>
#include <random>
#include <string>
#include <string_view>

#include "automaton/languages.hpp"
#include "regex/code_set.hpp"
#include "regex/pattern.hpp"
#include "text/utf8.hpp"

namespace holdform::automaton {

inline Label label_of(const Automaton& automaton, std::string_view text) {
  State state = automaton.start();
  for (std::size_t offset = 0; offset < text.size();)
    state = automaton.next(state, text::next_code_point(text, offset));
  return automaton.label(state);
}

inline bool has(const Language& language, std::string_view text) {
  const std::size_t length = text::count_code_points(text);
  return length >= language.lengths.min && length <= language.lengths.max &&
         label_of(*language.automaton, text) != 0;
}

inline std::string utf8(char32_t code) {
  std::array<char, 4> bytes{};
  return {bytes.data(), text::encode(code, bytes.data())};
}

/// A string of a language that is not empty. The ends of edges are favoured.
inline std::string random_member(const Language& language, std::mt19937& random) {
  const Automaton& automaton = *language.automaton;
  const std::size_t wished = random() % (random() % 8 == 0 ? 300 : 40);
  std::string text;
  State state = automaton.start();
  Window window = language.lengths;
  for (std::size_t trial = 0; trial < wished && window.max > 0; ++trial) {
    const auto edges = automaton.edges(state);
    if (edges.empty()) break;
    const Edge edge = edges[random() % edges.size()];
    if (!automaton.can_finish(edge.target, window.after(1))) continue;
    const std::array<char32_t, 3> codes{
        edge.first, edge.last,
        edge.first + static_cast<char32_t>(random() % (edge.last - edge.first + 1))};
    text += utf8(codes[random() % codes.size()]);
    state = edge.target;
    window = window.after(1);
  }
  return text + automaton
                    .ending(
                        state, window, [](std::string_view) { return true; }, 1)
                    .value();
}

/// Inserts, removes, replaces or repeats a little.
inline std::string mutated(std::string_view text, std::mt19937& random) {
  std::u32string codes;
  for (std::size_t offset = 0; offset < text.size();) codes += text::next_code_point(text, offset);
  constexpr std::u32string_view extras =
      U"0123569afnxzTZPS:.-/@%#?[]{}()\\\"~*,^ \n\u00E9\u3002\uE000";
  const std::size_t place = random() % (codes.size() + 1);
  const std::u32string insert =
      random() % 4 == 0 ? codes.substr(random() % (codes.size() + 1), random() % 6)
                        : std::u32string(random() % 2, extras[random() % extras.size()]);
  codes.replace(place, random() % 2, insert);
  std::string result;
  for (const char32_t code : codes) result += utf8(code);
  return result;
}

}  // namespace holdform::automaton
