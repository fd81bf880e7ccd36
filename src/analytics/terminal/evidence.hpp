#pragma once

#include <string>

#include "holdform/verdict.hpp"
#include "terminal/text.hpp"

namespace holdform::terminal {

/// A line for each value that was found, with the words around it in the source.
[[nodiscard]] std::string render_evidence(const Verdict& verdict, Palette palette);

}  // namespace holdform::terminal
