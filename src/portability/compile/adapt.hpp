// The passes that rewrite a plan for a dialect. They read its table, and never its name.
//
// Their order in `adapt` matters. Kinds are rewritten first, since a map or a tuple adds levels and
// properties that count towards the limits. Pruning then brings the plan within the limits on depth
// and size. Optional fields come before unions, because a field that has to be made nullable is one
// more union. Branches are separated last, when it is known how each of them is written.
#pragma once

#include <cstddef>
#include <string_view>

#include "compile/compilation.hpp"
#include "compile/plan.hpp"
#include "dialect/dialect.hpp"
#include "schema/program.hpp"

namespace holdform::compile {

/// What one attempt may use. It starts at the dialect's limits, and shrinks while the dialect
/// still rejects the result.
struct Allowance {
  explicit Allowance(const dialect::Dialect& dialect);

  bool references;
  bool recursion;
  std::size_t depth;
  /// Subschemas in all, as they would be printed.
  std::size_t size;
  std::size_t properties;
  std::size_t optional;
  std::size_t unions;
  /// An enum with more values is left to words.
  std::size_t enum_values = dialect::unlimited;
};

[[nodiscard]] Plan adapt(Plan plan, const schema::Program& program, const dialect::Dialect& dialect,
                         const Allowance& allowance, const Options& options);

/// Whether a keyword may be sent at all.
[[nodiscard]] bool takes(const dialect::Dialect& dialect, std::string_view keyword);

/// A shape that holds the values of `shape` as JSON inside a string, because of `reason`.
[[nodiscard]] Shape as_text(const Shape& shape, std::string_view reason);
[[nodiscard]] ShapeId add_box(Plan& plan, ShapeId inner, std::string name);

// flatten.cpp
void flatten(Plan& plan, std::size_t depth, std::size_t most_fields);

// prune.cpp
void cut_cycles(Plan& plan);
void prune(Plan& plan, const Allowance& allowance);

// presence.cpp
/// For a root that has no field in which to say that a source lacks it.
void let_root_be_null(Plan& plan);
/// Settles which fields may be left out or be null, within the limits on both.
void settle_presence(Plan& plan, const dialect::Rules& rules, const Allowance& allowance,
                     bool with_source);

// separate_branches.cpp
/// Sets `plain` and `by_written`.
void index_shapes(Plan& plan);
/// Boxes branches until no written value can be restored in two ways.
void separate_branches(Plan& plan);

}  // namespace holdform::compile
