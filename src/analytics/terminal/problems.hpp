// What `holdform lint` shows to a person.
#pragma once

#include <string>
#include <vector>

#include "lint/lint.hpp"
#include "terminal/findings.hpp"

namespace holdform::terminal {

/// Every problem with its place and fix, and a last line with the dialect's answer.
[[nodiscard]] std::string render_problems(const std::vector<lint::Problem>& problems,
                                          const dialect::Dialect& dialect, NamedText source,
                                          Palette palette);

/// The advice, then a matrix with one row for each dialect.
[[nodiscard]] std::string render_overview(const lint::Overview& overview, NamedText source,
                                          Palette palette);

}  // namespace holdform::terminal
