// Numbers that are spelt with words, wholly ("two hundred and five", 三万二千) or in part ("1.2
// million", 3만 2천).
#pragma once

#include <optional>

#include "quantities/decimal.hpp"
#include "quantities/tokens.hpp"

namespace holdform::quantities {

struct Amount {
  Decimal value;
  /// The token after its last.
  At end = 0;
  /// Whether it has more than one count, as "2 crore 50 lakh" has.
  bool is_sum = false;
};

/// The number that the words from `at` on spell. A word is taken for a number only if the text is
/// in its language, or if it can hardly be anything else.
[[nodiscard]] std::optional<Amount> read_number_words(const Tokens& tokens, At at);

/// What the scale words after a number in digits make of it. `is_money` lets "m" be a million.
[[nodiscard]] std::optional<Amount> read_scale(const Tokens& tokens, const Amount& count,
                                               bool is_money);

/// Whether the word has this role in a language of the text, or is too long to be anything else.
[[nodiscard]] bool is_meant_as(const Tokens& tokens, At at, Role role);

/// Whether the token is a currency, a unit of time or the like.
[[nodiscard]] bool names_what_is_counted(const Tokens& tokens, At at);

}  // namespace holdform::quantities
