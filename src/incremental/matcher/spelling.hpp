// How values are written in JSON.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "automaton/automaton.hpp"
#include "holdform/json.hpp"

namespace holdform::matcher {

/// The content of a string, with its escapes but without its quotes.
[[nodiscard]] std::string spelled(std::string_view content);
/// No less than the size of `spelled(content)`.
[[nodiscard]] std::size_t spelled_size(std::string_view content);
/// A piece of JSON text, with an escape for each whole character beyond ASCII.
[[nodiscard]] std::string in_ascii(std::string_view text);
/// Whether JSON escapes one of these characters, or a writer that keeps to ASCII does.
[[nodiscard]] inline bool calls_for_escape(char32_t first, char32_t last) {
  const auto holds = [&](char32_t code) { return first <= code && code <= last; };
  return first < 0x20 || last >= 0x7F || holds('"') || holds('\\');
}
/// Whether such a character can come next.
[[nodiscard]] bool calls_for_escape(const automaton::Automaton& automaton, automaton::State state);
/// Appends a text that is the same for equal values, and differs for others.
void append_canonical(std::string& out, json::Value value);

}  // namespace holdform::matcher
