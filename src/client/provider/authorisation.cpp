#include "provider/authorisation.hpp"

#include <algorithm>
#include <utility>

#include "provider/aws_signature.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

/// A request may meet a second refusal if keys are replaced faster than it is answered.
constexpr unsigned most_resendings = 3;
constexpr unsigned most_renewal_retries = 2;

/// Any other 403 is about permission, which a new key of the same identity would lack too.
bool refuses_key(int status, std::string_view message) {
  if (status != 400 && status != 403) return status == 401;
  const std::string words = text::lowered(message);
  return text::holds(words, "expired") &&
         text::holds_one_of(words, {"token", "key", "credential", "signature", "session"});
}

/// Azure's own keys have 32 or 84 letters and digits. Google's begin in one of two ways.
bool is_key_of_cloud(std::string_view key) {
  return key.starts_with("AIza") || key.starts_with("AQ.") ||
         ((key.size() == 32 || key.size() == 84) && std::ranges::all_of(key, text::is_alnum));
}

}  // namespace

Authorisation::Step Authorisation::apply(Request& request, std::string_view method,
                                         std::int64_t unix_time) {
  failure_.reset();
  lease_.reset();
  Credentials::Offer offer = target_.credentials->offer(awaited_, unix_time);
  if (std::holds_alternative<Credentials::Wait>(offer)) return Credentials::Wait{};
  if (auto* renewal = std::get_if<Renewal>(&offer)) return std::move(*renewal);
  if (auto* failed = std::get_if<Credentials::Failed>(&offer)) return fail(std::move(*failed));

  const auto& lease = std::get<Credentials::Lease>(offer);
  const IssuedKey& key = *lease.key;
  const std::string service(target_.provider->aws_service);
  if (!key.aws) {
    add_token(request, key);
  } else if (service.empty()) {
    return fail({target_.credentials->source().description() +
                 " gave AWS keys, which this provider does not take"});
  } else if (target_.region.empty()) {
    return fail({"an AWS signature needs a region: set AWS_REGION"});
  } else {
    sign_for_aws(request, method, *key.aws, {service, target_.region}, unix_time);
  }
  lease_ = lease;
  failures_ = 0;
  return Ready{};
}

bool Authorisation::calls_for_resending(int status, std::string_view message) {
  const std::optional<Credentials::Lease> lease = std::exchange(lease_, std::nullopt);
  if (!lease || status == 0) return false;
  Credentials& credentials = *target_.credentials;
  if (!refuses_key(status, message)) {
    if (status / 100 == 2) credentials.note_accepted(*lease);
    refusals_ = 0;
    return false;
  }
  const bool has_worked = credentials.note_refused(*lease);
  if (credentials.source().kind == KeySource::Kind::none) return false;
  ++refusals_;
  return has_worked ? refusals_ <= most_resendings : refusals_ == 1 && !lease->is_last_resort;
}

Authorisation::Step Authorisation::fail(Credentials::Failed failure) {
  failure.may_pass = failure.may_pass && ++failures_ <= most_renewal_retries;
  failure_ = failure;
  return failure;
}

void Authorisation::add_token(Request& request, const IssuedKey& key) const {
  const bool is_bearer_token =
      key.is_bearer_token || is_access_token(key.token) ||
      (!target_.provider->token_issuer.empty() && !is_key_of_cloud(key.token));
  const Header& own = target_.key_header;
  remove_header(request.headers, "Authorization");
  set_header(request.headers, is_bearer_token ? Header{"Authorization", "Bearer " + key.token, true}
                                              : Header{own.name, own.value + key.token, true});
  if (!key.quota_project.empty() && !has_header(request.headers, quota_project_header)) {
    request.headers.push_back({std::string(quota_project_header), key.quota_project});
  }
}

}  // namespace holdform::provider
