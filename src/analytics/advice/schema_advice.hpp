// The two items that change the schema itself.
#pragma once

#include <string>

#include "advice/advice.hpp"
#include "advice/evidence.hpp"

namespace holdform::advice {

/// A field as advice names it: with its schema, if the log has several.
[[nodiscard]] std::string label(const Evidence& evidence, const std::string& schema,
                                const std::string& field);

/// Gives `item` its action, the lengths that were written, and the raised caps.
void advise_raised_caps(const Evidence& evidence, Item& item);
/// Adds the lengths at the caps that failed and that raising would not mend.
void note_kept_caps(const Evidence& evidence, Item& item);
/// Adds the equivalent of each failed pattern that hides a length.
void advise_moved_lengths(const Evidence& evidence, Item& item);

}  // namespace holdform::advice
