#pragma once

#include "logs/unpacker.hpp"

namespace holdform::logs {

/// The attributes of a span, an event or a resource as an object, whether the exporter kept them
/// as one, as a list of typed values, as columns or as JSON in strings.
[[nodiscard]] Cursor attributes_of(const Cursor& owner, Unpacker& unpacker);

/// The body of an OpenTelemetry log record, without OTLP's types.
[[nodiscard]] Cursor body_of(const Cursor& event, Unpacker& unpacker);

}  // namespace holdform::logs
