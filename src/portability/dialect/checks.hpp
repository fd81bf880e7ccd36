// The parts of check(). Each applies some of a table's rules, and none knows a dialect by name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dialect/findings.hpp"
#include "dialect/outline.hpp"

namespace holdform::dialect {

/// All of check(), for a caller that has more findings to add.
void check(const std::vector<Site>& sites, const Dialect& dialect, Findings& findings);

struct Checking {
  const std::vector<Site>& sites;
  const Dialect& dialect;
  const Rules& rules;
  Findings& findings;

  void reject(std::string_view rule, json::Value where, std::string message,
              std::string fix) const {
    findings.add(Level::rejected, rule, where, std::move(message), std::move(fix));
  }
  [[nodiscard]] bool accepts(std::string_view keyword) const {
    return dialect.support(keyword) != Support::rejected;
  }
  [[nodiscard]] bool enforces(std::string_view keyword) const {
    return dialect.support(keyword) == Support::enforced;
  }
};

/// The fix for a constraint that a provider cannot carry.
inline constexpr const char* describe_instead =
    "Say it in the description instead, and check the response";

/// Keywords one by one, and the values that they hold.
void check_keywords(const Site& site, const Checking& checking);
/// Types, objects, arrays, unions and references.
void check_structure(const Site& site, const Checking& checking);
/// The root, recursion, depth and totals.
void check_whole(const Checking& checking);

/// Whether the keyword rules any value out.
[[nodiscard]] bool constrains(std::string_view keyword);

}  // namespace holdform::dialect
