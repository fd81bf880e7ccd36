// Follows a response while it arrives, and says when it can no longer give a value.
//
//   prefix::Watcher watcher(schema, options, prefix::Scope::first_value);
//   watcher.feed(bytes);
//   if (watcher.early_fault()) log(watcher.early_fault()->message);
//
// It must never give up on a response that `diagnose` would recover, so it allows for each
// recovery. Take `See [1]. {'n': "12", 'tags': 5` under a schema that wants an integer and an
// array:
//
// 1. ValueFinder passes over prose to each place where a value may begin.
// 2. Tokenizer reads from there, and AnswerDetector says whether this is the answer. `[1]` is a
//    citation, and is passed over. The object is the answer once it names a field of the schema.
// 3. MatcherFeed spells the tokens as strict JSON for the matcher. It holds "12" back until the
//    string ends, and then sends 12, as recovery would.
// 4. The matcher refuses the 5, which no more text can turn into an array. That is the early fault.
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

/// What must be certain to fail for there to be an early fault.
enum class Scope : std::uint8_t {
  /// An extra wrapper, a later value or an unopened </think> may yet save the response. A tool
  /// call is waited for only after a model's markup for one.
  first_value,
  /// For a stream. There is no early fault while the value may be a wrapper, a tool call, a
  /// template or a draft, and none once it has closed: what is left then costs little, and brings
  /// the usage and every fault.
  response,
};

/// Time and memory are linear in the text, however it is split. Not thread-safe.
class Watcher {
 public:
  /// What `options` point to must outlive it. `finish` and `tools_offered` play no part.
  Watcher(const Schema& schema, const diagnosis::Options& options, Scope scope);
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher();

  void feed(std::string_view bytes);

  /// All that was fed.
  [[nodiscard]] const std::string& text() const;
  /// Once present, it stays.
  [[nodiscard]] const std::optional<diagnosis::EarlyFault>& early_fault() const;

  /// How many bytes of the value `partial_value` would hold. It is 0 until the value has begun.
  [[nodiscard]] std::size_t partial_bytes() const;
  /// The value so far as JSON, in the schema's own shape, closed up and not judged. It leaves out
  /// an unfinished key, number or literal. Empty if there is nothing to show.
  [[nodiscard]] std::string partial_value() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace holdform::prefix
