#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "regex/pattern.hpp"

namespace holdform::regex {

/// A string matches the original exactly when it matches `pattern` and has one of `lengths`.
struct SeparatedLength {
  std::string pattern;
  Lengths lengths;
};

/// Turns `^[a-z][a-z0-9_]{2,30}$` into `^[a-z][a-z0-9_]+$` and the lengths 3 to 31. Gives nothing
/// unless the pattern spans the whole subject and one counted repeat is all that varies its
/// length. Throws PatternError.
[[nodiscard]] std::optional<SeparatedLength> separate_length(std::string_view source);

}  // namespace holdform::regex
