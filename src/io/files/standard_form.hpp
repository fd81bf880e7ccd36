// OpenAPI 3.0 and Gemini spell a few things in their own way, which JSON Schema would ignore or
// refuse. Written as the standard has them, they mean the same to every other part of holdform.
#pragma once

#include "holdform/json.hpp"

namespace holdform::files {

[[nodiscard]] bool is_open_api(json::Value document);

/// A copy of a schema, or of a document that holds schemas, whose values keep their spans.
///
/// - `nullable: true` allows null, whatever else the schema says.
/// - A boolean `exclusiveMinimum` or `exclusiveMaximum` takes the number of its bound.
/// - Types in capitals, keywords in snake case, counts in quotes and keywords that are null, all
///   of which Google's SDKs write, become the standard ones.
[[nodiscard]] json::Document in_standard_form(json::Value root);

}  // namespace holdform::files
