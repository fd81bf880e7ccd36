// What `x-compare` says: how a value is held against the right answer. It constrains nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::schema {

inline constexpr std::string_view compare_keyword = "x-compare";

/// Holds for every scalar at or under its subschema, up to the next that has a rule of its own.
struct ScalarRule {
  enum class Dates : std::uint8_t { no, unambiguous, day_first, month_first };

  bool ignore = false;
  bool exact = false;
  Dates dates = Dates::no;
  /// The least share of the longer text that needs no edit.
  double fuzzy = 1;
  double tolerance = 0;
  double relative_tolerance = 0;
};

struct Comparison {
  std::optional<ScalarRule> scalars;
  /// Of this list alone: whether items are paired by position.
  bool ordered = false;
};

/// Throws std::invalid_argument, which says what the keyword takes.
[[nodiscard]] Comparison read_comparison(json::Value mark);

}  // namespace holdform::schema
