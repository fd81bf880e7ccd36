// Renewals are numbered, and only one is under way at a time. A call that finds no usable key notes
// the number of that renewal and waits for it, and then takes its outcome, whatever that is. So a
// hundred calls that meet a 401 together cost one renewal, and none of them can ask for a second.
// A key that is only due stays in use by the other calls meanwhile, and also if the renewal fails.
#include "provider/credentials.hpp"

#include <algorithm>
#include <utility>

#include "provider/providers.hpp"
#include "provider/secrets.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

/// In seconds. The vendors' own libraries hand out a cached token until about this long is left.
constexpr std::int64_t renewal_margin = 240;
constexpr std::int64_t pause_after_failed_renewal = 30;
constexpr std::int64_t time_as_last_resort = 60;
constexpr std::size_t longest_reason = 600;

}  // namespace

std::string KeySource::description() const {
  if (kind == Kind::command) return "the key command";
  return kind == Kind::library ? "the default credentials of " + name : "the source of the key";
}

const KeySource& Renewal::source() const {
  return credentials_->source();
}

void Renewal::finish(std::string_view text, std::int64_t now) {
  if (!credentials_) return;
  try {
    credentials_->take_key(read_issued_key(text, now), now);
    credentials_.reset();
  } catch (const ConfigError& error) {
    fail(std::string("gave ") + error.what(), now);
  }
}

void Renewal::fail(const std::string& reason, std::int64_t now) {
  if (credentials_) std::exchange(credentials_, nullptr)->take_failure(reason, now);
}

void Renewal::time_out(std::int64_t now) {
  fail("gave no key within " + std::to_string(longest_renewal.count()) + " s", now);
}

void Renewal::abandon() {
  if (const std::shared_ptr<Credentials> left = std::exchange(credentials_, nullptr)) {
    const std::scoped_lock lock(left->mutex_);
    left->is_renewing_ = false;
  }
}

Credentials::Credentials(IssuedKey fixed) {
  take_key(std::move(fixed), 0);
}

Credentials::Offer Credentials::offer(std::optional<std::uint64_t>& awaited, std::int64_t now) {
  const std::scoped_lock lock(mutex_);
  const bool has_waited = awaited && *awaited < renewals_;
  const bool is_due = renew_at_ && now >= *renew_at_;
  const bool may_go = is_usable(now) && (!is_due || has_waited || (is_renewing_ && !awaited));
  if (may_go || (has_waited && failure_.empty())) {
    awaited.reset();
    return Lease{key_, now < last_resort_until_ && key_ != accepted_};
  }
  if (has_waited) {
    awaited.reset();
    return Failed{failure_, key_ != nullptr};
  }
  awaited = renewals_;
  if (std::exchange(is_renewing_, true)) return Wait{};
  return Renewal(shared_from_this());
}

void Credentials::note_accepted(const Lease& lease) {
  const std::scoped_lock lock(mutex_);
  if (lease.key == key_) accepted_ = key_;
}

bool Credentials::note_refused(const Lease& lease) {
  const std::scoped_lock lock(mutex_);
  if (lease.key == key_ && source_.kind != KeySource::Kind::none) is_refused_ = true;
  return lease.key == accepted_ || (lease.key != key_ && key_ == accepted_);
}

std::shared_ptr<const std::vector<std::string>> Credentials::secrets() const {
  const std::scoped_lock lock(mutex_);
  return secrets_;
}

void Credentials::take_key(IssuedKey key, std::int64_t now) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> secrets = *secrets_;
  const AwsKeys aws = key.aws.value_or(AwsKeys());
  for (const std::string& secret : {key.token, aws.id, aws.secret, aws.session_token}) {
    if (!secret.empty() && std::ranges::count(secrets, secret) == 0) secrets.push_back(secret);
  }
  secrets_ = std::make_shared<const std::vector<std::string>>(std::move(secrets));

  // A key that seems to be over as it arrives may only show a wrong clock. The provider will say.
  if (key.expiry && *key.expiry <= now) key.expiry.reset();
  renew_at_.reset();
  if (key.expiry) renew_at_ = *key.expiry - std::min(renewal_margin, (*key.expiry - now) / 2);
  last_resort_until_ = std::exchange(is_refused_, false) ? now + time_as_last_resort : 0;
  key_ = std::make_shared<const IssuedKey>(std::move(key));
  failure_.clear();
  end_renewal();
}

void Credentials::take_failure(const std::string& reason, std::int64_t now) {
  const std::scoped_lock lock(mutex_);
  // The words of a failed source may hold a key that it never gave.
  std::vector<std::string> secrets = *secrets_;
  add_credentials_within(reason, false, secrets);
  add_keys_of_known_form(reason, secrets);
  failure_ = source_.description() + " " + text::clipped(redact(reason, secrets), longest_reason);
  renew_at_ = now + pause_after_failed_renewal;
  end_renewal();
}

void Credentials::end_renewal() {
  is_renewing_ = false;
  ++renewals_;
}

bool Credentials::is_usable(std::int64_t now) const {
  return key_ != nullptr && !is_refused_ && (!key_->expiry || now < *key_->expiry);
}

std::shared_ptr<Credentials> Keyring::credentials_from(const KeySource& source) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(by_source_, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<Credentials>& known = by_source_[source.identity()];
  std::shared_ptr<Credentials> credentials = known.lock();
  if (!credentials) known = credentials = std::make_shared<Credentials>(source);
  return credentials;
}

}  // namespace holdform::provider
