#pragma once

#include "holdform/json.hpp"
#include "schema/sources.hpp"

namespace holdform::schema {

struct Unwrapped {
  json::Value schema;
  /// Whether it is in Gemini's OpenAPI form.
  bool open_api = false;
};

/// The schema inside a tool definition or a response format; or `root`, if that is a schema.
/// Throws SchemaError for a wrapper that holds none, or several.
[[nodiscard]] Unwrapped unwrap(json::Value root, const Sources& sources);

}  // namespace holdform::schema
