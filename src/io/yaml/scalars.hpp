// The core schema of YAML 1.2. Unlike 1.1, it has no `yes`, `off`, dates, or octal `010`.
#pragma once

#include <string>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::yaml {

struct Scalar {
  json::Type type;
  /// Of a number, its digits as JSON spells them; empty if JSON cannot. Of a boolean, its word.
  std::string json;
};

/// What a scalar without quotes stands for.
[[nodiscard]] Scalar read_plain(std::string_view text);

}  // namespace holdform::yaml
