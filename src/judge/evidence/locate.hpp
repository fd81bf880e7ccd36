// Finds the strings and numbers of a value in a source.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "holdform/json.hpp"
#include "holdform/source.hpp"

namespace holdform::evidence {

/// In bytes of the source.
struct Place {
  std::size_t begin = 0;
  std::size_t end = 0;
  Match match = Match::exact;
};

enum class Effort : std::uint8_t {
  bounded,   // A few places are weighed for each value, which suits a source of any size.
  thorough,  // Every row that an item could be is weighed; see rows.hpp.
};

/// One place, or nothing, for each of `leaves`. They are strings and numbers under `root`, in text
/// order. Their keys and neighbours decide among several places.
[[nodiscard]] std::vector<std::optional<Place>> locate(const Source& source, json::Value root,
                                                       std::span<const json::Value> leaves,
                                                       Effort effort = Effort::bounded);

/// The place as users see it, without a path.
[[nodiscard]] Evidence evidence_at(const Source& source, Place place);

}  // namespace holdform::evidence
