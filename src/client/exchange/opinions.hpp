// What a finished exchange is worth as a second opinion, and what the user is told of it.
#pragma once

#include <optional>
#include <vector>

#include "exchange/exchange.hpp"

namespace holdform::exchange {

/// The value to compare with, if there is one.
[[nodiscard]] std::optional<json::Value> opinion_in(const Result& result);

/// Whether no prompt would get this opinion until the user acts. To leave it out would turn the
/// check off for good, so the task fails.
[[nodiscard]] bool is_misconfigured(const Error& error);

[[nodiscard]] LeftOutOpinion left_out(const Exchange& opinion);
[[nodiscard]] Notice notice_of_left_out(const Exchange& opinion);

/// About opinions that are worth less than they seem. Each is given once in a run.
[[nodiscard]] std::vector<Notice> warnings_about_opinions(Run& run);

}  // namespace holdform::exchange
