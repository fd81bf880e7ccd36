// The syntax tree of a rule.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"
#include "regex/pattern.hpp"

namespace holdform::rules {

inline constexpr std::size_t max_rule_bytes = std::size_t{64} << 10;
/// Expressions, one inside the other.
inline constexpr std::size_t max_depth = 100;

enum class Op : std::uint8_t {
  literal,
  self,
  variable,
  local,
  // These decide which of their operands to work out.
  conjunction,
  disjunction,
  conditional,
  // Macros. The operands are a range, then what is worked out for each of its elements.
  all,
  exists,
  exists_one,
  filter,
  transform,
  // The rest need every operand.
  list,
  map,    // Keys and values alternate.
  index,  // `a.b` is `a['b']`.
  has,
  in,
  negation,
  minus,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  size,
  sum,
  matches,
  contains,
  starts_with,
  ends_with,
};

struct Expression {
  Op op = Op::literal;
  /// As it was written.
  std::string_view text;
  std::vector<Expression> operands;
  std::size_t height = 1;
  /// Of a local: how many macros enclose the one that binds it.
  std::size_t slot = 0;
  /// The value of a literal, or the name of a variable.
  std::unique_ptr<json::Document> literal;
  /// Of `matches`, if its pattern is a literal.
  std::unique_ptr<regex::Pattern> pattern;
};

/// Throws RuleError.
[[nodiscard]] Expression parse(std::string_view source, std::span<const std::string> variables);

}  // namespace holdform::rules
