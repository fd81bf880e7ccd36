// Each number of a text, with what stands around it: signs, scales, percentages and headings.
#pragma once

#include <functional>
#include <vector>

#include "quantities/decimal.hpp"
#include "quantities/numerals.hpp"
#include "quantities/tokens.hpp"

namespace holdform::quantities {

/// Is told one reading of the tokens from `first` to before `end`.
using NumberSink = std::function<void(const Decimal& value, At first, At end)>;

/// Returns the bytes of each number in digits that cannot be taken apart, in order.
std::vector<Span> read_numbers(const Tokens& tokens, const Claimed& claimed, DecimalMark mark,
                               const NumberSink& sink);

}  // namespace holdform::quantities
