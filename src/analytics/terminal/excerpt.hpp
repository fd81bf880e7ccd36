#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::terminal {

/// A printable window of one line, in three parts.
struct Excerpt {
  std::string before;
  std::string marked;
  std::string after;
};

/// The line on which `span` begins, cut to at most `width` columns around it. The cost does not
/// grow with the length of the line.
[[nodiscard]] Excerpt excerpt(std::string_view text, Span span, std::size_t width);

}  // namespace holdform::terminal
