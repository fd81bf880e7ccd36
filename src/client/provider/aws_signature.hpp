// AWS Signature Version 4. The engine links no cryptography, so its host lends it two functions.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "provider/issued_key.hpp"
#include "provider/request.hpp"

namespace holdform::provider {

/// Each gives 32 bytes. Any thread may call them.
struct Hashes {
  std::function<std::string(std::string_view bytes)> sha256;
  std::function<std::string(std::string_view key, std::string_view bytes)> hmac_sha256;
};

/// A host sets them once, before its first call.
[[nodiscard]] Hashes& host_hashes();

/// What a signature is good for.
struct AwsScope {
  std::string service;
  std::string region;
};

/// Adds the date, any session token and the signature to the headers, in place of earlier ones.
void sign_for_aws(Request& request, std::string_view method, const AwsKeys& keys,
                  const AwsScope& scope, std::int64_t unix_time);

}  // namespace holdform::provider
