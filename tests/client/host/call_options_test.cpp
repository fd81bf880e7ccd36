#include "host/call_options.hpp"

#include <gtest/gtest.h>

namespace holdform::host {
namespace {

TEST(CallOptions, ReadsEveryOption) {
  const CallOptions given(R"({"model":"openai/a","fallback":["anthropic/b"],"api_key":"k",
    "base_url":"http://127.0.0.1/v1","headers":{"x-team":"red"},"extra_body":{"seed":1},
    "mode":"tool","flatten":2,"max_attempts":4,"max_transport_retries":0,"think_first":true,
    "max_tokens":9,"temperature":0.5,"stream":true,"strict":true,"accept":["null-as-absent"]})");
  const exchange::Options& options = given.parsed();

  EXPECT_EQ(options.model, "openai/a");
  EXPECT_EQ(options.fallbacks, std::vector<std::string>{"anthropic/b"});
  EXPECT_EQ(options.access.key, "k");
  EXPECT_EQ(options.access.base_url, "http://127.0.0.1/v1");
  EXPECT_EQ(options.access.headers.at(0).value, "red");
  EXPECT_EQ(options.extra_body, R"({"seed":1})");
  EXPECT_EQ(options.mode, provider::Mode::tool);
  EXPECT_EQ(options.flatten, 2U);
  EXPECT_EQ(options.max_attempts, 4U);
  EXPECT_EQ(options.max_transport_retries, 0U);
  EXPECT_EQ(options.max_tokens, 9U);
  EXPECT_EQ(options.temperature, 0.5);
  EXPECT_TRUE(options.think_first && options.stream && options.judging.strict);
  EXPECT_TRUE(options.judging.accept.null_as_absent);
  EXPECT_FALSE(options.judging.accept.enum_case || options.judging.accept.extra_fields);
}

TEST(CallOptions, NullAndAutoAreTheDefaults) {
  const CallOptions given(R"({"model":"openai/a","max_attempts":null,"mode":"auto"})");

  EXPECT_EQ(given.parsed().max_attempts, exchange::Options().max_attempts);
  EXPECT_FALSE(given.parsed().mode.has_value());
}

TEST(CallOptions, NamesWhatIsWrongAndNeverQuotesAValue) {
  for (const auto& [member, named] : {std::pair{R"("apikey":"sk-secret")", "apikey"},
                                      {R"("api_key":["sk-secret"])", "api_key"},
                                      {R"("headers":{"a":["sk-secret"]})", "headers"},
                                      {R"("max_attempts":-1)", "max_attempts"},
                                      {R"("max_attempts":1.5)", "max_attempts"},
                                      {R"("max_tokens":4294967297)", "max_tokens"},
                                      {R"("stream":"sk-secret")", "stream"},
                                      {R"("temperature":"1")", "temperature"},
                                      {R"("fallback":"openai/b")", "fallback"},
                                      {R"("fallback":["nobody/b"])", "nobody"},
                                      {R"("mode":"sk-secret")", "mode"},
                                      {R"("accept":["sk-secret"])", "accept"},
                                      {R"("extra_body":[])", "extra_body"},
                                      {R"("api_key":"sk-secret)", "JSON"}}) {
    try {
      const CallOptions given(std::string(R"({"model":"openai/a",)") + member + "}");
      ADD_FAILURE() << member;
    } catch (const exchange::ConfigError& error) {
      const std::string_view message = error.what();
      EXPECT_NE(message.find(named), std::string_view::npos) << message;
      EXPECT_EQ(message.find("sk-secret"), std::string_view::npos) << message;
    }
  }
}

}  // namespace
}  // namespace holdform::host
