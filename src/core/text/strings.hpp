// Small helpers for strings. Letter case and white space are those of ascii.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

#include "text/ascii.hpp"
#include "text/utf8.hpp"

namespace holdform::text {

[[nodiscard]] inline std::string lowered(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = to_lower(c);
  return lower;
}

[[nodiscard]] inline std::string_view trim_end(std::string_view text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

[[nodiscard]] inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return trim_end(text);
}

[[nodiscard]] inline bool is_blank_text(std::string_view text) {
  return trim_end(text).empty();
}

/// At most so many characters of `text`, and `mark` if there were more.
[[nodiscard]] inline std::string clipped(std::string_view text, std::size_t characters,
                                         std::string_view mark = "...") {
  std::string start(first_code_points(text, characters));
  if (start.size() < text.size()) start += mark;
  return start;
}

[[nodiscard]] inline bool is_one_of(std::string_view word,
                                    std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

[[nodiscard]] inline bool holds(std::string_view text, std::string_view part) {
  if (!part.starts_with(' ')) return text.find(part) != std::string_view::npos;
  // A search stops wherever the first byte matches, and a space would stop it at every word.
  part.remove_prefix(1);
  for (auto at = text.find(part, 1); at != std::string_view::npos; at = text.find(part, at + 1)) {
    if (text[at - 1] == ' ') return true;
  }
  return false;
}

[[nodiscard]] inline bool holds_one_of(std::string_view text,
                                       std::initializer_list<std::string_view> parts) {
  return std::any_of(parts.begin(), parts.end(),
                     [&](std::string_view part) { return holds(text, part); });
}

}  // namespace holdform::text
