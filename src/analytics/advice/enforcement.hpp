// Advice that knows how the provider was already holding the model to the schema.
#pragma once

#include <cstdint>
#include <map>

#include "advice/advice.hpp"

namespace holdform::advice {

enum class Remedy : std::uint8_t;

enum class Enforcement : std::uint8_t {
  unknown,
  /// The request asked for plain text.
  none,
  /// It asked for JSON, a schema or a tool, and not that the schema be enforced.
  loose,
  strict,
};

/// Attempts without a value, by what their requests asked for. The unknown are not counted.
using Enforcements = std::map<Enforcement, std::uint64_t>;

/// Makes `item` advise no mode that was on, and name one that was off.
void fit_to_enforcement(Remedy remedy, const Enforcements& counts, Item& item);

}  // namespace holdform::advice
