// The decisions that need no state: how long to wait, which mode is next, and what cap to send.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "exchange/run.hpp"
#include "holdform/forced.hpp"
#include "provider/failure.hpp"

namespace holdform::exchange {

/// A provider that asks for a longer wait counts as out for that long.
inline constexpr Duration longest_wait = std::chrono::minutes(5);
/// After this, a model that was out is tried again: a quota can be topped up.
inline constexpr Duration time_out_of_use = std::chrono::minutes(5);
inline constexpr Duration time_down = std::chrono::seconds(30);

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
/// to write less. But told that 150 is above the maximum, it writes 100, which no mask would
/// notice.
[[nodiscard]] bool may_ask_again(std::span<const Forced> places);

/// A higher cap after an answer of `written` tokens was cut off; nothing if there is none.
[[nodiscard]] std::optional<std::uint64_t> raised_cap(std::optional<std::uint64_t> cap,
                                                      std::uint64_t written);

}  // namespace holdform::exchange
