// For users who keep a provider's own SDK: the request without the prompt, and the way back.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "diagnose/options.hpp"
#include "exchange/plan.hpp"
#include "provider/response.hpp"

namespace holdform::host {

/// Immutable, and safe to share between threads.
class SdkRequest {
 public:
  /// `mode` is "native", "tool", or "auto" for the stronger that works. Throws ConfigError.
  SdkRequest(const Schema& schema, const std::string& provider, std::string_view mode,
             bool enforce_limits = false);

  /// With a placeholder for the model, and no turns.
  [[nodiscard]] std::string body() const;
  [[nodiscard]] const provider::WireFormat& wire_format() const {
    return plan_.models()[0].target.provider->wire_format;
  }
  [[nodiscard]] const exchange::Stage& stage() const { return plan_.models()[0].stages[stage_]; }

 private:
  exchange::Plan plan_;
  std::size_t stage_ = 0;
};

/// The response in a provider's reply. Tells `options` how to judge it, and how the schema was
/// compiled if one of `requests` asked for it. A `body` that is no reply is itself a tool's input,
/// unless it is `from_sdk`. Throws std::invalid_argument if the reply holds no answer.
[[nodiscard]] provider::Response response_in(const std::string& body, bool from_sdk,
                                             std::span<const SdkRequest* const> requests,
                                             diagnosis::Options& options);

/// Throws std::invalid_argument if the provider discarded an answer that has no other fault.
void reject_if_discarded(const provider::Response& response, const Verdict& verdict);

}  // namespace holdform::host
