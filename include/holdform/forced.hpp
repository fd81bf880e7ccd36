#pragma once

#include <string>

namespace holdform {

/// A place where a limit, and not the model, chose the text.
struct Forced {
  /// The value that was being written, as a JSON Pointer.
  std::string pointer;
  /// The schema's keyword, such as "maximum" or "type". Or else "max_tokens", "spelling", or
  /// "condition" for a limit that works through a union, `if` or `not`.
  std::string limit;

  friend bool operator==(const Forced&, const Forced&) = default;
};

}  // namespace holdform
