// The few words that matching knows by name. All are given in their folded spelling.
#pragma once

#include <string_view>

namespace holdform::evidence {

[[nodiscard]] bool is_negation(std::string_view word);

[[nodiscard]] bool is_article(std::string_view word);

/// Whether a full stop after `word` is likely not to end a sentence.
[[nodiscard]] bool may_be_abbreviation(std::string_view word);

/// Whether one is the usual short form of the other, as "corp" is of "corporation".
[[nodiscard]] bool is_abbreviated(std::string_view one, std::string_view other);

/// Whether the two differ by a plural's "s", or by a letter that was added, dropped or swapped in
/// the middle of a long word. The start of a word may negate it, and its end may give a role.
[[nodiscard]] bool is_misspelt(std::string_view one, std::string_view other);

/// Whether `ending` is made of the particles that Korean joins to a noun.
[[nodiscard]] bool is_korean_particle(std::string_view ending);

[[nodiscard]] bool is_han_numeral(std::string_view word);

/// By its ending, in English.
[[nodiscard]] bool is_plural(std::string_view word);

}  // namespace holdform::evidence
