// Makes one verdict of the answers about the parts of a source.
#pragma once

#include <span>
#include <string>

#include "diagnose/options.hpp"
#include "holdform/schema.hpp"
#include "holdform/verdict.hpp"
#include "parts/cut.hpp"

namespace holdform::parts {

/// Merges the values of `answers`, and judges the result against the user's own `schema` and the
/// whole source. There is an answer for each of `parts`. Each has a value, and was judged by
/// `part_schema` and `part_options` against its part's source. The verdict does not borrow them.
///
/// `options.source` is the whole source. Beside it count `strict`, `accept`, `rules_when_strict`,
/// `rule_variables`, `doubts` and `arbiter`, whose exceptions leave this function. If `merged` is
/// given, it gets the JSON text that the verdict's spans point into.
[[nodiscard]] Verdict merge(const Schema& schema, std::span<const Part> parts,
                            std::span<const Verdict* const> answers,
                            const diagnosis::Options& options, std::string* merged = nullptr);

}  // namespace holdform::parts
