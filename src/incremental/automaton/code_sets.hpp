#pragma once

#include "regex/code_set.hpp"

namespace holdform::automaton {

/// The members of a set, normalised, with its properties and case folding looked up. The first use
/// of a property takes a few milliseconds. Throws regex::PatternError if there is no such property.
[[nodiscard]] regex::Ranges members_of(const regex::CodeSet& set);

}  // namespace holdform::automaton
