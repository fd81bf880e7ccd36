// The errors of Anthropic's Messages API.
#pragma once

#include "provider/error_classification.hpp"

namespace holdform::provider {

inline bool is_anthropic_error(const json::Cursor& body) {
  return body["type"].text() == "error" && body["error"]["type"].text().ends_with("_error");
}

inline void read_anthropic_details(const json::Cursor& error, ErrorReport& report) {
  report.codes.emplace_back(error["details"]["error_code"].text());
}

inline constexpr ErrorSign anthropic_codes[] = {
    {FailureKind::bad_key, "authentication_error"},
    {FailureKind::spent_quota,
     "enforced_spend_limit_reached|contract_spend_limit_reached|billing_error"},
    {FailureKind::input_too_long, "request_too_large"},
};

inline constexpr ImpliedStatus anthropic_statuses[] = {
    {429, "rate_limit_error"},
    {403, "permission_error"},
    {404, "not_found_error"},
    {400, "invalid_request_error"},
};

inline constexpr RequestPhrases anthropic_phrases{
    .points_into_schema = "tools.*.custom|input_schema|format.schema",
    .spent_quota =
        "credit balance is too low|reached your*usage limits|"
        "organization has been disabled|account has been disabled",
    .token_cap = "max_tokens",
    .input_too_long = "prompt is too long",
    .mode = "tool_choice|output_config.format|output format|output_format|output_config: extra",
    .schema = "strict tools"};

inline constexpr ErrorSigns anthropic_errors{
    .matches = is_anthropic_error,
    .read_details = read_anthropic_details,
    .codes = anthropic_codes,
    .filter = {.phrases = "blocked by content filtering policy"},
    .implied_statuses = anthropic_statuses,
    .request_phrases = anthropic_phrases,
    .forcing_field = "tool_choice"};

}  // namespace holdform::provider
