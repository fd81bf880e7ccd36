// Why a call failed, and whether to make it again.
//
//   if (const auto failure = classify(status, headers, body, now)) handle(*failure);
//   else use(decode(format, body));
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "provider/target.hpp"

namespace holdform::provider {

enum class FailureKind : std::uint8_t {
  bad_key,  // Missing, wrong, or without permission.
  spent_quota,
  rate_limit,
  overload,  // Or any other passing fault of the server.
  unknown_model,
  input_too_long,
  schema_rejected,
  mode_rejected,       // The model or server takes no such format, tools or tool choice.
  token_cap_rejected,  // The cap is too high, or its field has another name here.
  redirect,
  other,
};

/// "bad_key" and so on.
[[nodiscard]] std::string_view name(FailureKind kind);

struct Failure {
  FailureKind kind = FailureKind::other;
  /// Whether the same request may succeed later.
  bool retry = false;
  /// The provider's words, or else the status; never empty. It is whole, and may quote the key or
  /// hold control characters: redact it first, then shorten and escape it.
  std::string message;
  /// The wait that the provider asked for; never 0.
  std::optional<std::chrono::milliseconds> delay;
  /// Whether the message objects to a tool call being forced, so that an unforced one may work.
  bool blames_forcing = false;
  /// Present if credit is short only for the token cap: how many tokens it would pay for, or the
  /// largest number if the provider does not say.
  std::optional<std::uint64_t> affordable_tokens;
  /// Whether it is a 404 for which the provider gives no reason that we know.
  bool blames_address = false;
};

struct Answer;

/// Nothing unless the provider ended `answer` in a way that leaves nothing to judge.
[[nodiscard]] std::optional<Failure> failure_behind(const Answer& answer);

/// The id by which the provider's support finds a call; empty if no header holds one.
[[nodiscard]] std::string_view request_id_in(std::span<const Header> headers);

/// Nothing if the status is 2xx and the body is a JSON object that reports no error. Any API's
/// errors are understood, as gateways pass on those of another. `now` counts from 1970, and
/// serves only a Retry-After that is a date.
[[nodiscard]] std::optional<Failure> classify(int status, std::span<const Header> headers,
                                              std::string_view body, std::chrono::milliseconds now);

}  // namespace holdform::provider
