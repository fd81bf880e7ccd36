// From the text of an unfinished number to questions about one side of a set.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "numeric/number_set.hpp"
#include "numeric/sizes.hpp"

namespace holdform::numeric {

/// Returns true to stop.
using Offer = std::function<bool(const std::string&)>;

// These do for one side what NumberSet's methods do. The text has no sign, and may be empty.
[[nodiscard]] bool side_admits(const Sizes& side, std::string_view text, Spelling spelling);
[[nodiscard]] std::size_t side_free_digits(const Sizes& side, std::string_view text,
                                           Spelling spelling);
[[nodiscard]] std::size_t side_longest_ending(const Sizes& side);

/// Offers endings of `text`, short ones first. Those that the digit cap forbids are among them, but
/// the first is never one. Returns whether it was stopped.
bool each_ending(const Sizes& side, std::string_view text, const Offer& offer);

}  // namespace holdform::numeric
