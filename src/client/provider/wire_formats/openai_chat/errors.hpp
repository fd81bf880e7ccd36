// The errors of OpenAI, and of the services and local servers that speak Chat Completions.
#pragma once

#include <charconv>
#include <cstdint>
#include <limits>
#include <optional>

#include "provider/error_classification.hpp"

namespace holdform::provider {

inline bool is_openai_error(const json::Cursor& body) {
  const json::Cursor error = body["error"];
  return error["type"].exists() && error["param"].exists() && error["code"].exists();
}

inline constexpr ErrorSign chat_codes[] = {
    {FailureKind::bad_key, "invalid_api_key|wrong_api_key"},
    {FailureKind::spent_quota,
     "insufficient_quota|credit_balance_exhausted|organization_spend_limit_exceeded|"
     "project_spend_limit_exceeded|organization_usage_limit_exceeded|billing_hard_limit_reached|"
     "billing_not_active|account_deactivated|access_terminated|organization_restricted|"
     "blocked_api_access|exceeded_current_quota_error"},
    {FailureKind::unknown_model,
     "model_not_found|model_decommissioned|model_not_available|invalid_model|unknown_model|"
     "DeploymentNotFound"},
    {FailureKind::input_too_long,
     "context_length_exceeded|exceed_context_size_error|string_above_max_length"},
    {FailureKind::schema_rejected, "invalid_json_schema|invalid_function_parameters"},
    {FailureKind::overload, "capacity_exceeded"},
    {FailureKind::other, "invalid_prompt"},
};

inline constexpr ErrorSign chat_telling_phrases[] = {
    {FailureKind::bad_key, "incorrect api key provided"},
    {FailureKind::spent_quota,
     "used all available credits|doesn't have any credits|insufficient balance"},
    // OpenRouter says which demand left it no host.
    {FailureKind::other, "no endpoints found that support * input"},
    {FailureKind::unknown_model,
     "no endpoints found for|no endpoints*data policy|supported api model names|model not exist"},
    {FailureKind::mode_rejected, "no endpoints found|no endpoints available"},
};

/// Of OpenAI, Azure, OpenRouter, xAI, DeepSeek, Z.ai, Alibaba and LiteLLM.
inline constexpr FilterSigns chat_filter{
    .codes =
        "content_filter|content_policy_violation|moderation_blocked|cyber_policy|1301|"
        "data_inspection_failed",
    .phrases =
        "prompt was flagged|input was flagged|content was flagged|request was flagged|"
        "limited access to this content for safety|triggering*content management policy|"
        "content violates usage guidelines|content exists risk|contentpolicyviolationerror"};

inline constexpr ImpliedStatus chat_statuses[] = {
    {429, "rate_limit_exceeded|slow_down|too_many_requests|RateLimitReached"},
    {400,
     "invalid_request_error|BadRequestError|invalid_request|invalid_value|invalid-argument|"
     "unsupported_parameter|unsupported_value"},
};

inline constexpr ErrorSign chat_limit_phrases[] = {
    {FailureKind::input_too_long, "request too large"}};

/// llama.cpp and Ollama answer 500 to these mistakes of the client.
inline constexpr ErrorSign chat_server_phrases[] = {
    {FailureKind::mode_rejected,
     "--jinja|does not support tools|invalid tool_choice|response_format type must"},
    {FailureKind::schema_rejected,
     "parse grammar|schema conversion failed|unrecognized schema|invalid json schema|"
     "error resolving ref|pattern must start with"},
    {FailureKind::input_too_long, "exceeds the available context|exceeds the context length"},
    {FailureKind::other, "input is not supported|unsupported content|roles must alternate"},
};

inline constexpr RequestPhrases chat_phrases{
    .bad_key = "incorrect api key",
    .token_cap = "max_tokens|max_completion_tokens",
    .input_too_long =
        "maximum model length|maximum prompt length|reduce the length of the messages",
    .schema_not_converted = "json schema contains|schema conversion failed",
    .mode = "tool_choice|response_format|json_object|function tools|--jinja|guided_json",
    .schema = "pattern must start with"};

/// The number that ends just before `unit`.
inline std::optional<std::uint64_t> count_of(std::string_view words, std::string_view unit) {
  const std::size_t end = words.find(unit);
  if (end == std::string_view::npos) return std::nullopt;
  const std::size_t begin = words.substr(0, end).find_last_not_of("0123456789") + 1;
  std::uint64_t count = 0;
  const auto parsed = std::from_chars(words.data() + begin, words.data() + end, count);
  return parsed.ec == std::errc() ? std::optional(count) : std::nullopt;
}

/// OpenAI and vLLM report an overflow also when the input fits, and only the cap does not.
inline bool chat_input_fits(std::string_view words) {
  const std::size_t at = words.find("maximum context length is");
  if (at == std::string_view::npos) return false;
  const std::uint64_t limit = count_of(words.substr(at), " tokens").value_or(0);
  const auto input = count_of(words, " in the messages");
  return input && *input < limit && count_of(words, " in the completion");
}

/// OpenRouter wants credit for all that the token cap allows, or else the model's own maximum.
inline std::optional<std::uint64_t> chat_affordable_tokens(std::string_view words) {
  if (words.find("fewer max_tokens") == std::string_view::npos) return std::nullopt;
  constexpr std::string_view lead = "can only afford ";
  const std::size_t at = words.find(lead);
  std::uint64_t count = std::numeric_limits<std::uint64_t>::max();
  if (at != std::string_view::npos) {
    std::from_chars(words.data() + at + lead.size(), words.data() + words.size(), count);
  }
  return count;
}

inline constexpr ErrorSigns openai_chat_errors{.matches = is_openai_error,
                                               .codes = chat_codes,
                                               .telling_phrases = chat_telling_phrases,
                                               .filter = chat_filter,
                                               .implied_statuses = chat_statuses,
                                               .limit_phrases = chat_limit_phrases,
                                               .server_phrases = chat_server_phrases,
                                               .request_phrases = chat_phrases,
                                               .input_fits = chat_input_fits,
                                               .affordable_tokens = chat_affordable_tokens,
                                               .forcing_field = "tool_choice"};

}  // namespace holdform::provider
