// Follows a response while it arrives, and says when it can no longer give a value.
//
//   prefix::Watcher watcher(schema, options, prefix::Scope::first_value);
//   watcher.feed(bytes);
//   if (watcher.doom()) log(watcher.doom()->message);
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "diagnose/early_fault.hpp"
#include "diagnose/options.hpp"

namespace holdform::prefix {

/// What must be past saving for there to be a doom.
enum class Scope : std::uint8_t {
  /// An extra wrapper, a later value or an unopened </think> may yet save the response.
  first_value,
  /// For a stream. There is no doom while the value may be a wrapper or a draft, and none once it
  /// has closed: what is left then costs little, and brings the usage and every fault.
  response,
};

/// Time and memory are linear in the text, however it is split. Not thread-safe.
class Watcher {
 public:
  /// What `options` point to must outlive it. `finish` and the options about tools play no part.
  Watcher(const Schema& schema, const diagnosis::Options& options, Scope scope);
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher();

  void feed(std::string_view bytes);

  /// All that was fed.
  [[nodiscard]] const std::string& text() const;
  /// Once present, it stays.
  [[nodiscard]] const std::optional<diagnosis::EarlyFault>& early_fault() const;

  /// How many bytes of the value `sketch` would hold. It is 0 until the value has begun.
  [[nodiscard]] std::size_t sketched_bytes() const;
  /// The value so far as JSON, in the schema's own shape, closed up and not judged. It leaves out
  /// an unfinished key, number or literal. Empty if there is nothing to show.
  [[nodiscard]] std::string sketch() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace holdform::prefix
