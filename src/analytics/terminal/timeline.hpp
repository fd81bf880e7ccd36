#pragma once

#include <string>

#include "changes/timeline.hpp"
#include "terminal/sections.hpp"

namespace holdform::terminal {

/// A sentence for each change, to follow the headline. Of many, the greatest are shown.
[[nodiscard]] std::string change_lines(const changes::Timeline& timeline, SummaryOptions options);
/// The rate over time, as one line of bars.
[[nodiscard]] std::string timeline_section(const changes::Timeline& timeline, Palette palette);

}  // namespace holdform::terminal
