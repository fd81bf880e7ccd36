// Usage as journals, results and summaries hold it.
#pragma once

#include "json/writer.hpp"
#include "provider/reply.hpp"

namespace holdform::provider {

/// Writes an object. Cached, cache-write and reasoning tokens are left out where there are none.
void write_usage(json::Writer& out, const Usage& usage);
/// The reverse. Whatever is missing is 0.
[[nodiscard]] Usage read_usage(json::Value object);

}  // namespace holdform::provider
