// A key that may change while calls are in flight, and the decisions about renewing it. The host
// does the renewing, and tells the time in seconds since 1970. authorisation.hpp puts the key on a
// request.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "provider/issued_key.hpp"

namespace holdform::provider {

/// A host gives up on a renewal that takes longer.
inline constexpr std::chrono::seconds longest_renewal{60};

/// Where new keys come from.
struct KeySource {
  enum class Kind : std::uint8_t {
    none,      // The key never changes.
    command,   // `name` is for the shell.
    function,  // `name` is the host's own for it.
    library,   // The default credentials of "aws", "azure" or "google".
  };

  Kind kind = Kind::none;
  /// A command may hold a secret, so this is never shown.
  std::string name;

  /// Such as "the key command".
  [[nodiscard]] std::string description() const;
  /// Differs between any two sources.
  [[nodiscard]] std::string identity() const { return std::to_string(int(kind)) + name; }
};

class Credentials;

/// The duty to get a new key, for which other calls wait. If it dies undone, one of them gets it.
class Renewal {
 public:
  explicit Renewal(std::shared_ptr<Credentials> credentials)
      : credentials_(std::move(credentials)) {}
  Renewal(Renewal&&) noexcept = default;
  Renewal& operator=(Renewal&&) = delete;
  ~Renewal() { abandon(); }

  /// Only before one of the calls below, of which the first counts.
  [[nodiscard]] const KeySource& source() const;

  /// `text` is for read_issued_key.
  void finish(std::string_view text, std::int64_t now);
  /// `reason` follows the description of the source, as in "ended with status 1".
  void fail(const std::string& reason, std::int64_t now);
  void time_out(std::int64_t now);
  void abandon();

 private:
  std::shared_ptr<Credentials> credentials_;
};

/// Safe to share between threads.
class Credentials : public std::enable_shared_from_this<Credentials> {
 public:
  /// A key, as one request got it.
  struct Lease {
    std::shared_ptr<const IssuedKey> key;
    /// It has only just taken the place of a refused one, so a third would fare no better.
    bool is_last_resort = false;
  };
  struct Wait {};
  struct Failed {
    std::string message;
    /// Whether the source has given a key before.
    bool may_pass = false;
  };
  using Offer = std::variant<Lease, Wait, Renewal, Failed>;

  explicit Credentials(KeySource source) : source_(std::move(source)) {}
  explicit Credentials(IssuedKey fixed);

  [[nodiscard]] const KeySource& source() const { return source_; }

  /// `awaited` is the caller's note of the renewal that it waits for, and begins empty.
  [[nodiscard]] Offer offer(std::optional<std::uint64_t>& awaited, std::int64_t now);
  void note_accepted(const Lease& lease);
  /// Returns whether the provider had accepted that key before.
  bool note_refused(const Lease& lease);

  /// Of every key so far. A new list is made when there are more.
  [[nodiscard]] std::shared_ptr<const std::vector<std::string>> secrets() const;

 private:
  friend class Renewal;

  void take_key(IssuedKey key, std::int64_t now);
  void take_failure(const std::string& reason, std::int64_t now);
  void end_renewal();
  [[nodiscard]] bool is_usable(std::int64_t now) const;

  const KeySource source_;
  mutable std::mutex mutex_;
  std::shared_ptr<const IssuedKey> key_;
  /// The last that the provider accepted.
  std::shared_ptr<const IssuedKey> accepted_;
  bool is_refused_ = false;
  std::optional<std::int64_t> renew_at_;
  std::int64_t last_resort_until_ = 0;
  bool is_renewing_ = false;
  /// How many have come to an end, and why the last of them failed, if it did.
  std::uint64_t renewals_ = 0;
  std::string failure_;
  std::shared_ptr<const std::vector<std::string>> secrets_ =
      std::make_shared<const std::vector<std::string>>();
};

/// Gives all the plans of a run or a session the same Credentials for one source, as long as any of
/// them is alive. Safe to share between threads.
class Keyring {
 public:
  [[nodiscard]] std::shared_ptr<Credentials> credentials_from(const KeySource& source);

 private:
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<Credentials>> by_source_;
};

}  // namespace holdform::provider
