#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "holdform/verdict.hpp"
#include "terminal/text.hpp"

namespace holdform::terminal {

inline constexpr std::size_t max_findings_shown = 20;

/// A response, and what messages call it.
struct NamedText {
  std::string_view name;
  std::string_view text;
};

/// The findings as a compiler would list them, and a last line with the outcome.
[[nodiscard]] std::string render_findings(const Verdict& verdict, NamedText source,
                                          Palette palette);

}  // namespace holdform::terminal
