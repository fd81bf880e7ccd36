#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::logs {

/// What the logged request asked of one attempt. It lives as long as the attempt's text.
struct Request {
  enum class Mode : std::uint8_t {
    none,         // Plain text, as far as the log tells.
    json,         // JSON mode: any JSON, or JSON of a schema that the log leaves out.
    non_strict,   // A response schema that the provider was not asked to enforce.
    strict,       // A response schema that the provider enforces.
    tool,         // The input of a tool that was called or forced.
    strict_tool,  // The same, and the provider enforces it.
  };

  /// Whether the log holds the request's settings. A bare conversation does not.
  bool is_logged = false;
  Mode mode = Mode::none;
  /// It may be in Gemini's own spelling, which files::in_standard_form reads.
  std::optional<json::Value> schema;
  /// The same as it is written, which is a cheap key for a cache.
  std::string_view schema_text;
  /// That of the response format or the tool, else the schema's title; may be empty.
  std::string_view name;
};

}  // namespace holdform::logs
