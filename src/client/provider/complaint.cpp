// Codes are trusted first, then the status, then the wording. Most kinds of 400 differ in their
// wording alone, and the first phrase that fits wins.
#include "provider/complaint.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>

namespace holdform::provider {

namespace {

struct Sign {
  FailureKind kind;
  /// Alternatives, parted by '|'. In a phrase, '*' stands for any text.
  std::string_view patterns;
};

constexpr Sign telling_codes[] = {
    {FailureKind::bad_key, "invalid_api_key|API_KEY_INVALID|authentication_error|UNAUTHENTICATED"},
    {FailureKind::spent_quota,
     "insufficient_quota|credit_balance_exhausted|organization_spend_limit_exceeded|"
     "project_spend_limit_exceeded|organization_usage_limit_exceeded|enforced_spend_limit_reached|"
     "contract_spend_limit_reached|billing_error|billing_hard_limit_reached|billing_not_active"},
    {FailureKind::unknown_model, "model_not_found|model_decommissioned|DeploymentNotFound"},
    {FailureKind::input_too_long,
     "context_length_exceeded|exceed_context_size_error|request_too_large|string_above_max_length"},
    {FailureKind::schema_rejected, "invalid_json_schema|invalid_function_parameters"},
    {FailureKind::other, "content_filter|content_policy_violation|invalid_prompt"},
};

/// The status that an error in mid-stream would have had. Any other is the server's fault.
struct ImpliedStatus {
  int status;
  std::string_view codes;
};

constexpr ImpliedStatus implied_statuses[] = {
    {429, "rate_limit_exceeded|slow_down|rate_limit_error|too_many_requests|RESOURCE_EXHAUSTED"},
    {403, "permission_error|PERMISSION_DENIED"},
    {404, "not_found_error|NOT_FOUND"},
    {400, "invalid_request_error|INVALID_ARGUMENT|BadRequestError|invalid_image|invalid_image_url"},
};

constexpr Sign limit_phrases[] = {
    {FailureKind::input_too_long, "request too large"},
    {FailureKind::spent_quota, "perday|limit: 0,|spending cap|credits are depleted"},
};

/// llama.cpp and Ollama answer 500 to these mistakes of the client.
constexpr Sign server_phrases[] = {
    {FailureKind::mode_rejected,
     "--jinja|does not support tools|invalid tool_choice|response_format type must"},
    {FailureKind::schema_rejected,
     "parse grammar|schema conversion failed|unrecognized schema|invalid json schema|"
     "error resolving ref|pattern must start with"},
    {FailureKind::input_too_long, "exceeds the available context|exceeds the context length"},
    {FailureKind::other, "input is not supported|unsupported content|roles must alternate"},
};

constexpr Sign request_phrases[] = {
    // These go first, as they quote the schema's own names, which may be anything.
    {FailureKind::schema_rejected,
     "invalid schema|invalid json schema|tools.*.custom|input_schema|format.schema|"
     "response_schema.|response_json_schema.|function_declarations["},
    {FailureKind::bad_key, "api key not valid|api key expired|incorrect api key|invalid api key"},
    {FailureKind::spent_quota, "credit balance is too low|reached your*usage limits"},
    {FailureKind::token_cap_rejected,
     "max_tokens|max_completion_tokens|max_output_tokens|maxoutputtokens"},
    {FailureKind::input_too_long,
     "prompt is too long|input is too long|context length|context window|context size|"
     "input token count|maximum model length|payload size exceeds"},
    {FailureKind::schema_rejected, "json schema contains|schema conversion failed"},
    {FailureKind::mode_rejected,
     "tool_choice|tool choice|response_format|text.format|output_config.format|output format|"
     "output_format|output_config: extra|structured output|json mode|json_object|mime type*json|"
     "response_mime_type|responsemimetype|function tools|function calling|--jinja|"
     "support*tool|tools*not supported|tool use*not supported|unsupported*tools|"
     "json_schema*not supported|guided_json"},
    {FailureKind::schema_rejected,
     "schema|grammar|too many states|nesting depth|strict tools|pattern must start with"},
    {FailureKind::unknown_model,
     "model*not found|model*does not exist|unknown model|invalid model|not a valid model|"
     "model name format"},
    // An unknown name outside the schema is a field that the user added.
    {FailureKind::other, "unknown name*cannot find field"},
    // Gemini gives no detail when a schema is too large for it.
    {FailureKind::schema_rejected, "unknown name|request contains an invalid argument"},
};

std::string_view take_until(std::string_view& text, char mark) {
  const std::string_view head = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

bool lists(std::string_view codes, std::string_view code) {
  while (!codes.empty()) {
    if (take_until(codes, '|') == code) return true;
  }
  return false;
}

bool holds_phrase(std::string_view words, std::string_view phrase) {
  while (!phrase.empty()) {
    const std::string_view piece = take_until(phrase, '*');
    const std::size_t at = words.find(piece);
    if (at == std::string_view::npos) return false;
    words.remove_prefix(at + piece.size());
  }
  return true;
}

FailureKind by_phrase(std::string_view words, std::span<const Sign> signs, FailureKind otherwise) {
  for (const Sign& sign : signs) {
    for (std::string_view phrases = sign.patterns; !phrases.empty();) {
      if (holds_phrase(words, take_until(phrases, '|'))) return sign.kind;
    }
  }
  return otherwise;
}

std::optional<FailureKind> by_code(const Complaint& complaint) {
  for (const std::string& code : complaint.codes) {
    for (const Sign& sign : telling_codes) {
      if (lists(sign.patterns, code)) return sign.kind;
    }
  }
  return std::nullopt;
}

int status_of(const Complaint& complaint) {
  if (complaint.status / 100 != 2) return complaint.status;
  for (const std::string& code : complaint.codes) {
    for (const ImpliedStatus& implied : implied_statuses) {
      if (lists(implied.codes, code)) return implied.status;
    }
  }
  return 500;
}

FailureKind by_status(int status, std::string_view words) {
  if (status == 401) return FailureKind::bad_key;
  if (status == 402) return FailureKind::spent_quota;
  if (status == 403) {
    // A gateway's moderation forbids one prompt, which must not stop a batch.
    return holds_phrase(words, "flagged") ? FailureKind::other : FailureKind::bad_key;
  }
  if (status == 404) {
    if (holds_phrase(words, "support*tool")) return FailureKind::mode_rejected;
    return holds_phrase(words, "model") ? FailureKind::unknown_model : FailureKind::other;
  }
  if (status == 408 || status == 409) return FailureKind::overload;
  if (status == 413) return FailureKind::input_too_long;
  if (status == 429) return by_phrase(words, limit_phrases, FailureKind::rate_limit);
  if (status >= 500) return by_phrase(words, server_phrases, FailureKind::overload);
  return by_phrase(words, request_phrases, FailureKind::other);
}

/// The number that ends just before `unit`.
std::optional<std::uint64_t> count_of(std::string_view words, std::string_view unit) {
  const std::size_t end = words.find(unit);
  if (end == std::string_view::npos) return std::nullopt;
  const std::size_t begin = words.substr(0, end).find_last_not_of("0123456789") + 1;
  std::uint64_t count = 0;
  const auto parsed = std::from_chars(words.data() + begin, words.data() + end, count);
  return parsed.ec == std::errc() ? std::optional(count) : std::nullopt;
}

/// OpenAI and vLLM report an overflow also when the input fits, and only the cap does not.
bool input_fits(std::string_view words) {
  const std::size_t at = words.find("maximum context length is");
  if (at == std::string_view::npos) return false;
  const std::uint64_t limit = count_of(words.substr(at), " tokens").value_or(0);
  const auto input = count_of(words, " in the messages");
  return input && *input < limit && count_of(words, " in the completion");
}

}  // namespace

FailureKind kind_of(const Complaint& complaint) {
  if (complaint.status / 100 == 3) return FailureKind::redirect;
  const FailureKind kind =
      by_code(complaint).value_or(by_status(status_of(complaint), complaint.words));
  const bool blames_cap = kind == FailureKind::input_too_long && input_fits(complaint.words);
  return blames_cap ? FailureKind::token_cap_rejected : kind;
}

}  // namespace holdform::provider
