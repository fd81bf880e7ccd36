// The rate over time and its changes, in words and as JSON.
#pragma once

#include <string>

#include "changes/timeline.hpp"
#include "statistics/rate.hpp"

namespace holdform::statistics {

[[nodiscard]] Rate rate_of(changes::Count count);

/// "Responses without a value rose from 1.0% to 28.0% at 2026-03-09 14:05 UTC, when
/// prompt_version v8 replaced v7." It quotes the log, so whoever shows it must escape it.
[[nodiscard]] std::string sentence(const changes::Change& change);

/// Writes the members "changes" and "timeline".
void write_timeline(json::Writer& out, const changes::Timeline& timeline);

}  // namespace holdform::statistics
