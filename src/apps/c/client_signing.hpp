// The engine signs with hashes that its host lends it, and wants each at once. A browser has them
// only as promises. So signing stops at the first hash that is not known, the host is asked for
// that one, and signing begins again. An AWS signature takes seven such rounds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "exchange/exchange.hpp"

namespace holdform::c {

/// SHA-256 of `text`, or its HMAC if there is a key.
struct Hash {
  std::optional<std::string> key;
  std::string text;
  /// Empty until the host has given it.
  std::string digest;
};

/// A request on its way to having a key or a signature.
class Signing {
 public:
  using Step = std::variant<provider::Authorisation::Step, const Hash*>;

  explicit Signing(exchange::Send send) : send_(std::move(send)) {}

  /// As Authorisation::apply, or the hash that is wanted.
  [[nodiscard]] Step go_on(std::int64_t unix_time);
  /// Throws std::invalid_argument unless a hash is wanted and this has its size.
  void take_digest(std::string_view digest);

  [[nodiscard]] const provider::Request& request() const { return send_.request; }

 private:
  [[nodiscard]] std::string digest_of(std::optional<std::string_view> key, std::string_view text);

  exchange::Send send_;
  std::vector<Hash> hashes_;
  /// The time is part of what is hashed, so it stands still between the rounds.
  std::int64_t signed_at_ = 0;
};

}  // namespace holdform::c
