#include "provider/failure.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "json/writer.hpp"

namespace holdform::provider {
namespace {

using namespace std::chrono_literals;
using Kind = FailureKind;

struct Refused {
  int status;
  Kind kind;
  const char* message;
  /// Further members of the error.
  const char* members = R"("type": "invalid_request_error")";
};

constexpr Refused openai_errors[] = {
    {401, Kind::bad_key, "Incorrect API key provided", R"("code": "invalid_api_key")"},
    {404, Kind::unknown_model, "-", R"("code": "model_not_found")"},
    {400, Kind::unknown_model, "-", R"("code": "model_not_found")"},
    {404, Kind::other, "Invalid URL (POST /v2/chat)"},
    {400, Kind::input_too_long, "-", R"("code": "context_length_exceeded")"},
    {429, Kind::input_too_long, "Request too large for gpt-4o on tokens per min (TPM)",
     R"("code": "rate_limit_exceeded")"},
    {400, Kind::schema_rejected, "-", R"("code": "invalid_json_schema")"},
    {400, Kind::schema_rejected, "-", R"("code": "invalid_function_parameters")"},
    {400, Kind::schema_rejected, "Invalid schema for response_format 'x': Missing 'max_tokens'"},
    {400, Kind::schema_rejected, "Invalid JSON schema: regex lookaround is not supported"},
    {429, Kind::rate_limit, "-", R"("code": "rate_limit_exceeded")"},
    {429, Kind::rate_limit, "-", R"("code": "slow_down")"},
    {429, Kind::spent_quota, "-", R"("type": "insufficient_quota", "code": null)"},
    {429, Kind::spent_quota, "-", R"("code": "credit_balance_exhausted")"},
    {429, Kind::spent_quota, "-", R"("code": "organization_spend_limit_exceeded")"},
    {429, Kind::spent_quota, "-", R"("code": "project_spend_limit_exceeded")"},
    {429, Kind::spent_quota, "-", R"("code": "organization_usage_limit_exceeded")"},
    {500, Kind::overload, "-", R"("type": "server_error")"},
    {503, Kind::overload, "-", R"("code": "server_is_overloaded")"},
    {408, Kind::overload, "-"},
    {409, Kind::overload, "-"},
    {400, Kind::mode_rejected, "Function tools with reasoning_effort are not supported",
     R"("param": "reasoning_effort")"},
    {400, Kind::other, "Unsupported value: 'reasoning_effort' does not support 'none'"},
    {400, Kind::mode_rejected, "'messages' must contain the word 'json' to use 'response_format'"},
    {400, Kind::mode_rejected, "'response_format' of type 'json_schema' is not supported"},
    {400, Kind::mode_rejected, "Not available", R"("param": "text.format")"},
    {400, Kind::token_cap_rejected, "Unsupported parameter: 'max_tokens'"},
    {400, Kind::token_cap_rejected, "max_tokens is too large: 8153"},
    {400, Kind::other, "Unsupported parameter: 'temperature' is not supported with this model"},
};

constexpr Refused anthropic_errors[] = {
    {401, Kind::bad_key, "invalid x-api-key", R"("type": "authentication_error")"},
    {403, Kind::bad_key, "-", R"("type": "permission_error")"},
    {404, Kind::unknown_model, "model: nope", R"("type": "not_found_error")"},
    {400, Kind::input_too_long, "prompt is too long: 210000 tokens > 200000 maximum"},
    {413, Kind::input_too_long, "-"},
    {400, Kind::schema_rejected, "tools.0.custom: For 'object' type, 'x' is not supported"},
    {400, Kind::schema_rejected, "output_config.format.schema: 'minimum' is not supported"},
    {400, Kind::schema_rejected, "Schemas contains too many optional parameters (25)"},
    {400, Kind::schema_rejected, "The compiled grammar is too large"},
    {429, Kind::rate_limit, "-", R"("details": {"error_code": "ramp_limit_exceeded"})"},
    {429, Kind::rate_limit, "Schema",
     R"("details": {"error_code": "schema_compilation_rate_limit_exceeded"})"},
    {429, Kind::spent_quota, "-",
     R"("type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"})"},
    {429, Kind::spent_quota, "-", R"("details": {"error_code": "contract_spend_limit_reached"})"},
    {402, Kind::spent_quota, "-"},
    {400, Kind::spent_quota, "Your credit balance is too low"},
    {500, Kind::overload, "-", R"("type": "api_error")"},
    {529, Kind::overload, "-", R"("type": "overloaded_error")"},
    {400, Kind::mode_rejected, "tool_choice: type \"tool\" is not supported for this model"},
    {400, Kind::mode_rejected, "Thinking may not be enabled when tool_choice forces tool use"},
    {400, Kind::mode_rejected, "Citations cannot be enabled when output format is set"},
    {400, Kind::other, "This model does not support assistant message prefill"},
    {400, Kind::other, "\"thinking.type.disabled\" is not supported for this model"},
    {400, Kind::token_cap_rejected, "max_tokens: 8192 > 4096, which is the maximum allowed"},
};

constexpr Refused gemini_errors[] = {
    {400, Kind::bad_key, "-",
     R"("status": "INVALID_ARGUMENT", "details": [{"reason": "API_KEY_INVALID"}])"},
    {404, Kind::unknown_model, "models/nope is not found", R"("status": "NOT_FOUND")"},
    {400, Kind::input_too_long, "The input token count (9) exceeds the maximum"},
    {400, Kind::schema_rejected,
     "Unknown name \"$ref\" at 'generation_config.response_schema': Cannot find field"},
    {400, Kind::other, "Unknown name \"colour\": Cannot find field"},
    {400, Kind::schema_rejected, "The constraint has too many states for serving"},
    {400, Kind::schema_rejected, "Exceeds the maximum allowed nesting depth"},
    {400, Kind::schema_rejected, "Request contains an invalid argument."},
    {429, Kind::rate_limit, "You exceeded your current quota",
     R"("details": [{"violations": [{"quotaId": "RequestsPerMinute"}]}])"},
    {429, Kind::spent_quota, "You exceeded your current quota",
     R"("details": [{"violations": [{"quotaId": "RequestsPerMinute"}, {"quotaId": "RequestsPerDay"}]}])"},
    {503, Kind::overload, "The model is overloaded", R"("status": "UNAVAILABLE")"},
    {400, Kind::mode_rejected, "Function calling with a response mime type is unsupported"},
    {400, Kind::mode_rejected, "Json mode is not enabled for models/gemma"},
    {400, Kind::token_cap_rejected, "It has a maxOutputTokens value of 99999"},
};

constexpr Refused local_errors[] = {
    {400, Kind::input_too_long, "-", R"("code": 400, "type": "exceed_context_size_error")"},
    {500, Kind::mode_rejected, "tools param requires --jinja flag"},
    {500, Kind::schema_rejected, "JSON schema conversion failed"},
    {400, Kind::schema_rejected, "Failed to initialize samplers: failed to parse grammar"},
    {500, Kind::other, "image input is not supported"},
    {503, Kind::overload, "Loading model"},
    {404, Kind::other, "File Not Found", R"("type": "not_found_error", "code": 404)"},
    {400, Kind::mode_rejected, "gemma does not support tools"},
    {400, Kind::mode_rejected, "\"auto\" tool choice requires --enable-auto-tool-choice"},
    {400, Kind::schema_rejected,
     "The provided JSON schema contains features not supported by xgrammar"},
    {400, Kind::token_cap_rejected,
     "This model's maximum context length is 6048 tokens. However, you requested 6616 tokens (568 "
     "in the messages, 6048 in the completion)"},
    {400, Kind::input_too_long,
     "This model's maximum context length is 2048 tokens. However, you requested 5067 tokens (4067 "
     "in the messages, 1000 in the completion)"},
};

constexpr Refused errors_of_other_services[] = {
    {400, Kind::unknown_model, "Model Not Exist"},
    {404, Kind::mode_rejected, "No endpoints found that can handle the requested parameters."},
    {404, Kind::mode_rejected, "No endpoints found that support tool use. See https://a.b/models"},
    {404, Kind::other, "No endpoints found that support image input"},
    {404, Kind::unknown_model, "No endpoints found for maker/old."},
    {404, Kind::unknown_model, "No endpoints available matching your data policy"},
    {404, Kind::other, "Nothing here. See https://a.b/docs/models."},
    {400, Kind::other, "Unsupported file. See https://a.b/tools/json-schema for more"},
    {400, Kind::other, "This file is unsupported. Convert it with one of our tools."},
    {400, Kind::mode_rejected, "See https://a.b/c. This model does not support tools"},
    {400, Kind::spent_quota, "This organization has been disabled."},
    {400, Kind::spent_quota, "-", R"("code": "organization_restricted")"},
    {429, Kind::spent_quota, "-", R"("code": "access_terminated")"},
    {429, Kind::spent_quota,
     "Your team has either used all available credits or reached its limit"},
    {498, Kind::overload, "-", R"("code": "capacity_exceeded")"},
    {400, Kind::input_too_long, "This model's maximum prompt length is 131072"},
};

constexpr Refused errors_with_success[] = {
    {200, Kind::bad_key, "-", R"("code": "401")"},
    {200, Kind::rate_limit, "-", R"("code": "new", "status_code": 429)"},
    {200, Kind::overload, "-", R"("code": "vector_store_timeout")"},
    {200, Kind::overload, "-", R"("type": "timeout_error")"},
    {200, Kind::other, "-", R"("status": "FAILED_PRECONDITION")"},
    {200, Kind::overload, "-", R"("code": "server_error")"},
    {200, Kind::rate_limit, "-", R"("type": "rate_limit_error")"},
    {200, Kind::spent_quota, "-", R"("code": 402)"},
    {200, Kind::bad_key, "-", R"("code": 401)"},
    {200, Kind::input_too_long, "prompt is too long"},
    {200, Kind::other, "-", R"("code": "invalid_prompt")"},
};

Failure failure_of(int status, std::string_view body, const std::vector<Header>& headers = {}) {
  return classify(status, headers, body, 784'111'770s).value();
}

TEST(Failure, EachErrorHasItsKindAndOnlyPassingOnesAreRetried) {
  const std::span<const Refused> tables[] = {
      openai_errors, anthropic_errors,         gemini_errors,
      local_errors,  errors_of_other_services, errors_with_success};
  for (const auto table : tables) {
    for (const Refused& error : table) {
      const std::string body =
          R"({"error": {"message": )" + json::quoted(error.message) + ", " + error.members + "}}";
      const Failure failure = failure_of(error.status, body);
      EXPECT_EQ(name(failure.kind), name(error.kind)) << body;
      EXPECT_EQ(failure.retry, error.kind == Kind::rate_limit || error.kind == Kind::overload)
          << body;
      EXPECT_EQ(failure.message, error.message);
    }
  }
}

TEST(Failure, TheMessageIsFoundInAnyBody) {
  for (const auto* body :
       {R"({"error": "no"})", R"({"object": "error", "message": "no"})", R"({"detail": "no"})",
        R"([{"error": {"message": "no"}}])", R"({"error": "Bad Gateway", "message": "no"})", "no\n",
        "\n<HTML><TITLE> no </TITLE><p>Much more</p>"}) {
    EXPECT_EQ(failure_of(502, body).message, "no") << body;
  }
  EXPECT_EQ(failure_of(502, "").message, "HTTP 502");
  EXPECT_EQ(failure_of(502, "<p>").message, "HTTP 502");
}

TEST(Failure, ASuccessNeedsAnObjectThatReportsNoError) {
  for (const auto* body : {R"({"error": null})", R"({"error": {}})", R"({"message": "hi"})"}) {
    EXPECT_FALSE(classify(200, {}, body, {})) << body;
  }
  for (const auto* body : {"", R"({"choices": [)", "<title>Sign in</title>", "null"}) {
    EXPECT_TRUE(failure_of(200, body).retry) << body;
  }
}

TEST(Failure, AReplyPastALimitIsNotPaidForAgain) {
  const Failure failure = failure_of(200, std::string(json::max_depth + 1, '['));
  EXPECT_FALSE(failure.retry);
  EXPECT_TRUE(failure.message.ends_with(json::describe(json::Fault::too_deep)));
}

TEST(Failure, ARedirectNamesItsTarget) {
  const Failure failure = failure_of(307, "", {{"Location", "/elsewhere"}});
  EXPECT_EQ(failure.kind, Kind::redirect);
  EXPECT_EQ(failure.message, "HTTP 307 to /elsewhere");
  EXPECT_FALSE(failure.retry);
}

TEST(Failure, TheServersAdviceDecidesUnlessNoWaitCanHelp) {
  EXPECT_FALSE(failure_of(500, "", {{"X-Should-Retry", "false"}}).retry);
  EXPECT_TRUE(failure_of(400, "", {{"x-should-retry", "true"}}).retry);
  for (const int status : {302, 401, 402}) {
    EXPECT_FALSE(failure_of(status, "", {{"x-should-retry", "true"}}).retry);
  }
}

TEST(Failure, TheDelayComesFromTheMostExactSource) {
  const auto delay = [](const std::vector<Header>& headers) {
    return failure_of(429, R"({"error": {"details": [{"retryDelay": "1.25s"}]}})", headers).delay;
  };
  EXPECT_EQ(delay({{"Retry-After", "3"}, {"retry-after-ms", "20"}}), 20ms);
  EXPECT_EQ(delay({{"Retry-After", " 0.5 "}}), 500ms);
  EXPECT_EQ(delay({{"Retry-After", "Sun, 06 Nov 1994 08:49:37 GMT"}}), 7s);
  EXPECT_EQ(delay({{"Retry-After", "1"}, {"retry-after-ms", "0"}}), 1s);
  EXPECT_EQ(delay({{"Retry-After", "1e30"}}), std::chrono::years(1));
  for (const auto* nonsense : {"", "-1", "soon", "NaN", "0", "Sat, 05 Nov 1994 08:49:37 GMT"}) {
    EXPECT_EQ(delay({{"Retry-After", nonsense}}), 1250ms) << nonsense;
  }
  EXPECT_FALSE(failure_of(429, "").delay);
}

}  // namespace
}  // namespace holdform::provider
