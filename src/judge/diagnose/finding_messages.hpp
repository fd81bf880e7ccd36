#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "diagnose/verdict_state.hpp"
#include "regex/pattern.hpp"

namespace holdform::diagnosis {

/// What is allowed and what was sent, in one line. It quotes only short excerpts.
[[nodiscard]] std::string describe(const VerdictState& owner, const Record& record);

/// An arbiter's own words, in one line.
[[nodiscard]] std::string describe(const Objection& objection);

/// The length or count that broke a bound.
[[nodiscard]] std::optional<std::size_t> measure(const schema::Violation& violation);

/// A scalar as JSON, cut short if it is long; a container by its kind.
[[nodiscard]] std::string excerpt(json::Value value);

/// Why a string misses its pattern.
[[nodiscard]] regex::Mismatch explain_mismatch(const schema::Violation& violation);

}  // namespace holdform::diagnosis
