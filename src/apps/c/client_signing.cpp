#include "c/client_signing.hpp"

#include <mutex>
#include <stdexcept>

#include "provider/aws_signature.hpp"

namespace holdform::c {

namespace {

struct HashWanted {};

}  // namespace

Signing::Step Signing::go_on(std::int64_t unix_time) {
  if (!send_.authorisation) return provider::Authorisation::Ready{};
  static thread_local Signing* current = nullptr;
  static std::once_flag lent;
  std::call_once(lent, [] {
    provider::host_hashes() = {
        [](std::string_view text) { return current->digest_of(std::nullopt, text); },
        [](std::string_view key, std::string_view text) { return current->digest_of(key, text); }};
  });
  current = this;
  if (!hashes_.empty() && hashes_.back().digest.empty()) return &hashes_.back();
  if (hashes_.empty()) signed_at_ = unix_time;
  try {
    auto step = send_.authorisation->apply(send_.request, "POST", signed_at_);
    hashes_.clear();
    return step;
  } catch (const HashWanted&) {
    return &hashes_.back();
  }
}

void Signing::take_digest(std::string_view digest) {
  if (hashes_.empty() || !hashes_.back().digest.empty() || digest.size() != 32) {
    throw std::invalid_argument("a digest has 32 bytes, and answers the action \"hash\"");
  }
  hashes_.back().digest = digest;
}

std::string Signing::digest_of(std::optional<std::string_view> key, std::string_view text) {
  for (const Hash& known : hashes_) {
    if (known.key == key && known.text == text) return known.digest;
  }
  hashes_.push_back({std::optional<std::string>(key), std::string(text), ""});
  throw HashWanted{};
}

}  // namespace holdform::c
