// Text that token masks chose for the model. It is valid, and yet may be cut short.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "diagnose/verdict_state.hpp"
#include "json/writer.hpp"

namespace holdform::diagnosis {

/// Records a truncation at each place in `value`, or at as much of its pointer as `value` has.
void note_forced(VerdictState& state, std::span<const Forced> places,
                 std::optional<json::Value> value);

/// As the journal has them: `[{"pointer": "/title", "limit": "maxLength"}]`.
void write_forced(json::Writer& out, std::span<const Forced> places);
[[nodiscard]] std::vector<Forced> read_forced(json::Value list);

}  // namespace holdform::diagnosis
