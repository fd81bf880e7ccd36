#pragma once

#include "logs/record.hpp"
#include "statistics/selection.hpp"

namespace holdform::analyze {

/// Whether `record` meets the conditions of `selection`, in which it notes what it saw. Of those
/// with "=" on one field, one must hold. Every other must hold too.
[[nodiscard]] bool passes_filter(const logs::Record& record, bool redact,
                                 statistics::Selection& selection);

}  // namespace holdform::analyze
