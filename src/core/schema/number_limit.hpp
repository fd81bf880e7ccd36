#pragma once

#include <optional>

#include "schema/node.hpp"

namespace holdform::schema {

/// Nothing, if the answer would take too long.
[[nodiscard]] inline std::optional<bool> keeps_limit(const json::Number& number,
                                                     const NumberChecks::Limit& limit) {
  switch (limit.check) {
    case Check::minimum: return number >= limit.number;
    case Check::maximum: return number <= limit.number;
    case Check::exclusive_minimum: return number > limit.number;
    case Check::exclusive_maximum: return number < limit.number;
    default: return number.is_multiple_of(limit.number);
  }
}

}  // namespace holdform::schema
