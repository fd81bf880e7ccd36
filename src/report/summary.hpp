#pragma once

#include <cstddef>
#include <string>

#include "analysis/tally.hpp"
#include "report/text.hpp"

namespace holdform::report {

struct SummaryOptions {
  /// Only the worst groups are listed.
  std::size_t max_groups = 15;
  Palette palette;
};

/// The tables that `analyze` prints, within `page_width`. The tally must hold an attempt.
[[nodiscard]] std::string render_summary(const analysis::Tally& tally, SummaryOptions options);

}  // namespace holdform::report
