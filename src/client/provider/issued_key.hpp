// What a command, a function or a library gives when it is asked for a key.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace holdform::provider {

struct AwsKeys {
  std::string id;
  std::string secret;
  /// Empty unless the keys are temporary.
  std::string session_token;
};

struct IssuedKey {
  /// A key or a token. Empty if there are `aws` keys.
  std::string token;
  /// Whether its issuer wrote "Bearer" before it.
  bool is_bearer_token = false;
  std::optional<AwsKeys> aws;
  /// Seconds since 1970.
  std::optional<std::int64_t> expiry;
  /// The project that Google bills.
  std::string quota_project;
};

/// Takes a key by itself, or the JSON of the tools of AWS, Azure and Google or of an OAuth server.
/// Throws ConfigError, whose message follows "it gave" and quotes nothing of `text`.
[[nodiscard]] IssuedKey read_issued_key(std::string_view text, std::int64_t unix_time);

/// Whether it is a JSON Web Token, as Entra's are, or one of Google's access tokens.
[[nodiscard]] bool is_access_token(std::string_view key);

}  // namespace holdform::provider
