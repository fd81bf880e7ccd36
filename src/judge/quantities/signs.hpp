#pragma once

#include "quantities/tokens.hpp"

namespace holdform::quantities {

/// Which signs the text allows a number. Both, where a dash or brackets may mean something else,
/// and where a label repeats the minus: "Discount -5.00" is a discount of 5.
struct Sign {
  bool may_be_positive = true;
  bool may_be_negative = false;
  /// The tokens of the number with its sign.
  At first = 0;
  At end = 0;
};

[[nodiscard]] Sign read_sign(const Tokens& tokens, At first, At end, bool looks_like_money);

}  // namespace holdform::quantities
