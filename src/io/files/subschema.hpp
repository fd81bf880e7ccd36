#pragma once

#include <optional>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::files {

/// The schema at `pointer` as a document of its own, which a provider can be sent. What it refers
/// to elsewhere in `document` joins it under `$defs`. Values keep their spans.
///
/// Nothing if identifiers or anchors make the meaning of a reference depend on its place.
/// `pointer` must lead to a value.
[[nodiscard]] std::optional<json::Document> standalone(json::Value document,
                                                       std::string_view pointer);

}  // namespace holdform::files
