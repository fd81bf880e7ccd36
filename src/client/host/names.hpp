// The words by which every binding's users name things.
#pragma once

#include <optional>
#include <string_view>

#include "dialect/dialect.hpp"
#include "holdform/diagnose.hpp"

namespace holdform::host {

/// These three throw std::invalid_argument for an unknown word.
[[nodiscard]] Draft draft_named(std::string_view word);
[[nodiscard]] const dialect::Dialect& dialect_named(std::string_view word);
[[nodiscard]] bool Accept::*recovery_named(std::string_view word);

/// Verdict::opinion() of a verdict in its JSON form.
[[nodiscard]] std::optional<json::Value> opinion_in(json::Value verdict);

}  // namespace holdform::host
