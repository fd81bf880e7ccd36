// The operators and functions that need all their operands.
#pragma once

#include <compare>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "rules/datum.hpp"
#include "rules/syntax.hpp"

namespace holdform::rules {

/// No operand is a fault. Throws PastLimit.
class Operations {
 public:
  explicit Operations(const Context& context)
      : context_(context), counter_(context.steps), arithmetic_(counter_) {}

  [[nodiscard]] Datum unary(const Expression& at, const Datum& operand);
  [[nodiscard]] Datum binary(const Expression& at, const Datum& left, const Datum& right);
  /// A list or a map.
  [[nodiscard]] Datum collect(const Expression& at, std::vector<Datum> children);
  /// Unknown, if `datum` is in doubt.
  [[nodiscard]] Datum trusted(Datum datum) const;

 private:
  [[nodiscard]] Datum equal(const Datum& left, const Datum& right);
  [[nodiscard]] Datum equal_children(const Datum& left, const Datum& right);
  /// Nothing, if the two have no order.
  [[nodiscard]] std::optional<std::strong_ordering> order(const Datum& left, const Datum& right);
  [[nodiscard]] std::optional<Datum> find(const Datum& object, const Datum& key);
  [[nodiscard]] Datum index(const Expression& at, const Datum& container, const Datum& key);
  [[nodiscard]] Datum is_in(const Expression& at, const Datum& element, const Datum& container);
  [[nodiscard]] Datum calculate(const Expression& at, const Datum& left, const Datum& right);
  [[nodiscard]] Datum join(const Expression& at, const Datum& left, const Datum& right);
  [[nodiscard]] Datum sum(const Expression& at, const Datum& list);
  [[nodiscard]] Datum search(const Expression& at, std::string_view text, std::string_view part);
  [[nodiscard]] Datum match(const Expression& at, std::string_view text, std::string_view source);

  const Context& context_;
  StepCounter counter_;
  Arithmetic arithmetic_;
  std::map<std::string, regex::Pattern, std::less<>> computed_patterns_;
};

}  // namespace holdform::rules
