// The errors of Gemini and Vertex AI.
#pragma once

#include "provider/error_classification.hpp"

namespace holdform::provider {

inline bool is_gemini_error(const json::Cursor& body) {
  return body["error"]["code"]->is_number() && body["error"]["status"]->is_string();
}

inline void read_gemini_details(const json::Cursor& error, ErrorReport& report) {
  for (const json::Cursor& detail : error["details"].items()) {
    report.codes.emplace_back(detail["reason"].text());
    for (const json::Cursor& violation : detail["violations"].items()) {
      (report.words += ' ') += violation["quotaId"].text();
    }
    const std::string_view delay = detail["retryDelay"].text();
    if (report.wait.empty() && delay.ends_with('s'))
      report.wait = delay.substr(0, delay.size() - 1);
  }
}

inline constexpr ErrorSign gemini_codes[] = {
    {FailureKind::bad_key, "API_KEY_INVALID|UNAUTHENTICATED"},
    {FailureKind::spent_quota, "BILLING_DISABLED|CONSUMER_SUSPENDED"},
    {FailureKind::other, "FAILED_PRECONDITION|UNIMPLEMENTED"},
};

inline constexpr ImpliedStatus gemini_statuses[] = {
    {429, "RESOURCE_EXHAUSTED"},
    {403, "PERMISSION_DENIED"},
    {404, "NOT_FOUND"},
    {400, "INVALID_ARGUMENT|OUT_OF_RANGE"},
};

inline constexpr ErrorSign gemini_limit_phrases[] = {
    {FailureKind::spent_quota, "perday|limit: 0,|spending cap|credits are depleted"}};

inline constexpr RequestPhrases gemini_phrases{
    .points_into_schema = "response_schema.|response_json_schema.|function_declarations[",
    .bad_key = "api key not valid|api key expired",
    .token_cap = "max_output_tokens|maxoutputtokens",
    .input_too_long = "input token count|payload size exceeds",
    .mode = "mime type*json|response_mime_type|responsemimetype",
    .schema = "too many states|nesting depth",
    .unknown_model = "model name format",
    .unknown_field = "unknown name*cannot find field",
    // Gemini gives no detail when a schema is too large for it.
    .probably_schema = "unknown name|request contains an invalid argument"};

inline constexpr ErrorSigns gemini_errors{.matches = is_gemini_error,
                                          .read_details = read_gemini_details,
                                          .codes = gemini_codes,
                                          .implied_statuses = gemini_statuses,
                                          .limit_phrases = gemini_limit_phrases,
                                          .request_phrases = gemini_phrases};

}  // namespace holdform::provider
