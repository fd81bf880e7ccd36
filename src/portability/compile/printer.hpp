#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "compile/adapt.hpp"
#include "compile/compilation.hpp"
#include "compile/keyword_support.hpp"

namespace holdform::compile {

inline constexpr std::size_t most_printed_bytes = std::size_t{8} << 20;

struct Printed {
  std::string schema;
  std::vector<Change> changes;
  /// The values in the largest enum that was sent.
  std::size_t largest_enum = 0;
};

struct PrintJob {
  const Plan& adapted;
  /// The plan before it was adapted, from which the shapes inside strings are told.
  const Plan& neutral;
  json::Value source;
  const dialect::Dialect& dialect;
  const Allowance& allowance;
  KeywordSupport& keyword_support;
  /// See Options.
  bool enforce_limits = false;
  /// Whether a tuple that is written as an object may also be a plain list, of any length.
  bool tuples_may_be_lists = false;
};

/// The JSON text of the compiled schema; nothing if it would pass `most_printed_bytes`.
[[nodiscard]] std::optional<Printed> print_schema(const PrintJob& job);

}  // namespace holdform::compile
