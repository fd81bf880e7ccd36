// Puts a key that changes, or a signature, on the requests of one conversation with one model. A
// target with a fixed key needs none of this, and has no `credentials`. Before each request:
//
//   for (;;) {
//     Authorisation::Step step = authorisation.apply(request, "POST", unix_time());
//     if (is<Authorisation::Ready>(step)) return send(request);
//     if (is<Credentials::Failed>(step)) return report(step);
//     if (is<Renewal>(step)) start_in_background(std::move(step));
//     pause_briefly();
//   }
//
// After each reply, `calls_for_resending` says whether to do all that again.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "provider/credentials.hpp"
#include "provider/request.hpp"

namespace holdform::provider {

/// For one thread at a time.
class Authorisation {
 public:
  struct Ready {};
  using Step = std::variant<Ready, Credentials::Wait, Renewal, Credentials::Failed>;

  /// `target` has credentials.
  explicit Authorisation(Target target) : target_(std::move(target)) {}

  /// Changes `request` only if the step is Ready. A signature holds for a few minutes.
  [[nodiscard]] Step apply(Request& request, std::string_view method, std::int64_t unix_time);
  /// Why the last `apply` failed, if it did. Its `may_pass` says whether to try again later.
  [[nodiscard]] const std::optional<Credentials::Failed>& failure() const { return failure_; }

  /// Takes the status and any error message of the reply. True if the key was refused and a newer
  /// one may do, which cannot happen often in a row.
  [[nodiscard]] bool calls_for_resending(int status, std::string_view message);

 private:
  Step fail(Credentials::Failed failure);
  void add_token(Request& request, const IssuedKey& key) const;

  Target target_;
  std::optional<std::uint64_t> awaited_;
  std::optional<Credentials::Lease> lease_;
  std::optional<Credentials::Failed> failure_;
  // Both count only those in a row.
  unsigned refusals_ = 0;
  unsigned failures_ = 0;
};

}  // namespace holdform::provider
