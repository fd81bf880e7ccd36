// One run of a prompt, and the bucket that it falls into.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "exchange/task.hpp"

namespace holdform::bench {

enum class Bucket : std::uint8_t {
  strict,
  silent_failure,
  loud_failure,
  pre_call_rejected,
  no_tool_call,
  validator_disagreement,
};

struct BucketWords {
  /// Appears in journals and in JSON: never renamed.
  std::string_view name;
  /// For a heat map.
  std::string_view brief;
};

/// In the order of Bucket.
inline constexpr std::array<BucketWords, 6> bucket_words{{{"strict", "strict"},
                                                          {"silent_failure", "silent"},
                                                          {"loud_failure", "loud"},
                                                          {"pre_call_rejected", "rejected"},
                                                          {"no_tool_call", "no tool"},
                                                          {"validator_disagreement", "disputed"}}};

struct RunResult {
  /// Absent until the run has ended.
  std::optional<Bucket> bucket;
  /// Over all its answers; absent if there was none.
  std::optional<exchange::Duration> latency;
  provider::Usage usage;
  /// The JSON that the schema alone passed or failed, for other validators; else empty.
  std::string judged;

  /// Sets `bucket` and `judged` from a finished task.
  void conclude(const exchange::Task& task);

  [[nodiscard]] std::string to_json() const;
  [[nodiscard]] static RunResult from_json(json::Value saved);
};

}  // namespace holdform::bench
