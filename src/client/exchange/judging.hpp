// From a provider's answer to a verdict, and from a verdict to what the model is told.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "diagnose/options.hpp"
#include "exchange/exchange.hpp"
#include "exchange/list_calls.hpp"
#include "provider/response.hpp"

namespace holdform::exchange {

inline constexpr std::string_view why_withheld =
    "holdform withheld the answer, because it holds an API key or another credential of the "
    "request";

/// The tools are in the order of the answer types.
[[nodiscard]] provider::Expected expected_of(const Stage& stage);

/// What holds for every answer to `prompt`. Throws ConfigError.
[[nodiscard]] diagnosis::Options judging_for(const Plan& plan, const Prompt& prompt);

/// Those `options` for an answer of that answer type, but for how it ended.
[[nodiscard]] diagnosis::Options judging_options(diagnosis::Options options, const Prompt& prompt,
                                                 const Stage& stage, std::size_t answer_type,
                                                 bool is_call);

/// As provider::response_in, but with the calls of a list joined. It may make `options` strict.
[[nodiscard]] provider::Response response_to(const Stage& stage, const provider::Answer& answer,
                                             diagnosis::Options& options);

/// Fills in the response, its answer type and its options. The plan, prompt and stage must be set.
void read_answer(const diagnosis::Options& judging, const provider::Answer& answer,
                 Attempt& attempt);
/// The same for a response that has been picked out already.
void read_response(diagnosis::Options judging, provider::Response response, std::size_t answer_type,
                   Attempt& attempt);
/// Fills in the verdict.
void judge(Attempt& attempt);

/// Empty under Feedback::none.
[[nodiscard]] std::string feedback_for(const Plan& plan, const Attempt& attempt);
/// Nothing unless the attempt's answer spread one list over several calls.
[[nodiscard]] std::optional<JoinedCalls> parallel_calls_of(const Attempt& attempt,
                                                           const provider::Answer& answer);

}  // namespace holdform::exchange
