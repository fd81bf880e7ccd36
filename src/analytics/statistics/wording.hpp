// The words and figures that the terminal and the page share, so that the two cannot disagree.
#pragma once

#include <string>
#include <string_view>

#include "statistics/report.hpp"

namespace holdform::statistics {

struct FaultWords {
  /// For a heading or a legend: "Cut off".
  std::string_view title;
  /// To follow "because": "answers were cut off".
  std::string_view clause;
};

/// For the name of a category of either taxonomy. Throws std::out_of_range for any other.
[[nodiscard]] FaultWords words_for(std::string_view category);

/// The verdict in plain ASCII: a sentence on accuracy if that is known, and one on validity.
[[nodiscard]] std::string headline(const Report& report);

/// "19-31", in per cent, and rounded outwards.
[[nodiscard]] std::string interval_text(const Rate& rate);
/// "1.91"
[[nodiscard]] std::string hundredths_text(double number);

}  // namespace holdform::statistics
