#include "provider/secrets.hpp"

#include <gtest/gtest.h>

#include <random>

namespace holdform::provider {
namespace {

TEST(Secrets, KnowACredentialByTheWordsOfItsName) {
  for (const char* name :
       {"Authorization", "Proxy-Authorization", "X-Api-Key", "x-apikey", "APIKey", "Helicone-Auth",
        "accessToken", "AUTHTOKEN", "client_secret", "Cookie", "sig", "X-Amz-Signature", "X-Sig256",
        "Ocp-Apim-Subscription-Key", "aws_secret_access_key", "X-Cache-Secret", "db_password"}) {
    EXPECT_TRUE(names_a_credential(name)) << name;
  }
  for (const char* name :
       {"X-Author", "X-Authority", "X-Design", "X-Assignee", "X-Keywords", "max_tokens",
        "tokenizer", "Idempotency-Key", "prompt_cache_key", "eos_token", "X-Auth-Email", ""}) {
    EXPECT_FALSE(names_a_credential(name)) << name;
  }
}

TEST(Secrets, TellAPlaceholderFromARealKey) {
  for (const char* key :
       {"EMPTY", "anything", "Whatever", "Bearer anything", "not-needed", "lm-studio",
        "sk-no-key-required", "token-abc123", "YOUR_API_KEY_HERE", "sk-xxxxxxxx", "12345678"}) {
    EXPECT_TRUE(is_placeholder_key(key)) << key;
  }
  for (const char* key : {"hunter2hunter2", "correct-horse-battery", "sk-test-7f3a9c1e", "qWxZpLmN",
                          "83920174", "Bearer 9f8e7d6c", "пароль-секрет", "!@#$%^&*("}) {
    EXPECT_FALSE(is_placeholder_key(key)) << key;
  }
}

TEST(Secrets, NeverTakeARandomKeyForAPlaceholder) {
  std::mt19937 random(1);
  for (const std::string_view letters :
       {"0123456789abcdef", "abcdefghijklmnopqrstuvwxyz", "aBcDeFgH12_-"}) {
    for (int round = 0; round < 1000; ++round) {
      std::string key = round % 2 == 0 ? "sk-" : "";
      while (key.size() < 32) key += letters[random() % letters.size()];
      EXPECT_FALSE(is_placeholder_key(key)) << key;
    }
  }
}

TEST(Secrets, AreFoundAtAnyDepthOfAnExtraBodyButNotInASchema) {
  const auto body = json::Document::parse(R"({"api_key": "a", "user": "b",
    "sources": [{"authentication": {"type": "api_key", "value": "c"}}],
    "headers": {"X-Up": "Bearer d"}, "other": "sk-0a1b2c3d4e5f6a7b8c9d",
    "guided_json": {"type": "object", "properties": {"password": {"enum": ["e"]}}}})");
  EXPECT_EQ(credentials_in(body.root()),
            (std::vector<std::string>{"a", "c", "d", "sk-0a1b2c3d4e5f6a7b8c9d"}));
}

}  // namespace
}  // namespace holdform::provider
