// The decisions that need no state: how long to wait, which mode is next, and how much room
// to ask for.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "exchange/run.hpp"
#include "holdform/forced.hpp"
#include "provider/failure.hpp"

namespace holdform::exchange {

/// A provider that asks for a longer wait counts as out for that long.
inline constexpr Duration longest_wait = std::chrono::minutes(5);
/// After this, a model that was out is tried again: a quota can be topped up.
inline constexpr Duration time_out_of_use = std::chrono::minutes(5);
inline constexpr Duration time_down = std::chrono::seconds(30);
/// How many calls one answer may take if the provider pauses it.
inline constexpr unsigned most_pieces = 9;
/// Credit that pays for fewer tokens than this counts as spent.
inline constexpr std::uint64_t least_useful_cap = 256;

/// SplitMix64, which gives the same numbers on every platform.
class Jitter {
 public:
  explicit Jitter(std::uint64_t seed) : state_(seed) {}

  [[nodiscard]] Duration up_to(Duration most);

 private:
  std::uint64_t state_;
};

/// The wait before retry number `retry`, from 1, where the provider asked for none.
[[nodiscard]] Duration back_off(unsigned retry, Jitter& jitter);

/// The next stage that `failure` does not rule out as well.
[[nodiscard]] std::optional<std::size_t> next_stage(const Model& model, std::size_t current,
                                                    const provider::Failure& failure);
/// Such as "strict tool mode".
[[nodiscard]] std::string describe(const provider::Route& route);

/// Whether the same model may be asked again after token masks forced these places. It can be asked
/// to use fewer words. But told that 150 is above the maximum, it writes 100, which no mask would
/// notice.
[[nodiscard]] bool may_ask_again(std::span<const Forced> places);

/// A higher cap after an answer of `written` tokens was cut off; nothing if there is none.
[[nodiscard]] std::optional<std::uint64_t> raised_cap(std::optional<std::uint64_t> cap,
                                                      std::uint64_t written);

// Contexts are powers of two, so that few sizes occur: Ollama loads the model again for each.

/// The context for an answer that filled the one that it had.
[[nodiscard]] std::uint64_t context_after_cut(const provider::Usage& usage);
/// The next context to try for a request of `body_bytes` that did not fit `context`, where 0 is the
/// server's own. Nothing once that was surely enough, so that the model's own limit is at fault.
[[nodiscard]] std::optional<std::uint64_t> context_after_overflow(
    std::uint64_t context, std::size_t body_bytes, std::span<const provider::Message> messages);

/// Empty for reasoning that was cut off. Asked to put half a list into form, a model would give
/// that half as the whole.
[[nodiscard]] std::string usable_reasoning(std::string_view text, Finish finish);

}  // namespace holdform::exchange
