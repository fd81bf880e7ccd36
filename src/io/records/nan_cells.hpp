#pragma once

#include <string>
#include <string_view>

namespace holdform::records {

/// Python writes a gap in a data frame as NaN, which is not JSON. This puts null in its place, but
/// only among the record's own members: deeper down, it may be part of a model's answer.
[[nodiscard]] std::string with_nan_as_null(std::string_view record);

}  // namespace holdform::records
