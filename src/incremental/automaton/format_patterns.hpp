// The formats, written as patterns.
#pragma once

#include <string>
#include <string_view>

#include "automaton/automaton.hpp"

namespace holdform::automaton {

/// The strings that `pattern` matches whole, and whose length is in `lengths`.
struct FormatPattern {
  std::string pattern;
  Window lengths{};
};

struct FormatPatterns {
  FormatPattern covering;
  /// Its pattern is empty where `covering` is exact.
  FormatPattern within{};
};

/// Throws std::logic_error for a format that has been given no patterns.
[[nodiscard]] FormatPatterns patterns_of(std::string_view name);

}  // namespace holdform::automaton
