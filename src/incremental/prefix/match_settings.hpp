#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "diagnose/options.hpp"
#include "holdform/matcher.hpp"

namespace holdform::prefix {

/// What every value in one response is held to.
struct MatchSettings {
  MatchSettings(const Schema& schema, const diagnosis::Options& options);

  bool strict;
  /// A provider may parse the input of a tool call, and then even \frac is what JSON says.
  bool may_be_parsed;
  Accept accept;
  /// See diagnosis::Options.
  bool null_is_unstated;
  const diagnosis::Restorer* restorer;
  /// The schema, or the envelope of an arbiter. It is absent if only syntax can be judged.
  std::optional<Schema> bounds;
  /// Unused, for copying.
  std::optional<TextMatcher> matcher;
  /// Whether a member may be wrong under one subschema and right under another, so that only the
  /// whole value tells which members a guess will drop. Worked out only where one may.
  bool has_branches = false;
  /// With Accept::enum_case, every string in an `enum` or a `const`.
  std::vector<std::string_view> constants;
};

}  // namespace holdform::prefix
