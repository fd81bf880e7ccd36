// A run is the state that the prompts of one plan share. When one prompt meets a rate limit, a
// rejected mode or a spent quota, it notes that here, and the others need not meet it too.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "exchange/plan.hpp"

namespace holdform::exchange {

/// Time since any fixed moment, on a clock that never goes back. One run uses one clock.
using Instant = std::chrono::milliseconds;
using Duration = std::chrono::milliseconds;

/// Why a prompt got no answer to judge.
struct Error {
  enum class Kind : std::uint8_t {
    bad_key,
    quota,
    unknown_model,
    rejected,     // The provider refused the schema or the mode, and no weaker one is left.
    bad_request,  // Such as a prompt that is too long.
    unavailable,  // The transport budget is spent.
    cancelled,
  };

  Kind kind = Kind::unavailable;
  /// Names the model and the cause.
  std::string message;
  /// The HTTP status, or 0.
  int status = 0;
  /// Whether every other prompt would end the same way, so that a batch should stop.
  bool ends_run = false;
  /// Of the call that failed, as in Attempt.
  std::string request_id;
  /// "PROVIDER/NAME" of the model that failed, or empty.
  std::string model;
};

[[nodiscard]] std::string_view name(Error::Kind kind);

/// What the exchanges of one plan learn from each other. Safe to share between threads.
class Run {
 public:
  /// What is known of one model.
  struct Standing {
    /// The stage that prompts start from.
    std::size_t stage = 0;
    /// Whether any request got an answer.
    bool answered = false;
    /// The largest context that a request asked for and got an answer with, or 0.
    std::uint64_t context = 0;
    /// Whether the token cap got an answer only under its other name.
    bool renames_cap = false;
    /// No request starts before this.
    Instant quiet_until = Instant::min();
    /// Until then, prompts that have a fallback go straight to it.
    Instant down_until = Instant::min();
    /// Until then, the model is not asked at all, because of `out`.
    Instant out_until = Instant::min();
    Error out;
  };

  explicit Run(const Plan& plan);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// The run of Plan::for_parts, or null.
  [[nodiscard]] Run* for_parts() { return for_parts_.get(); }
  [[nodiscard]] Standing standing(std::size_t model) const;
  [[nodiscard]] bool all_out(ModelRange models, Instant now) const;

  void mark_answered(std::size_t model, std::size_t stage);
  void keep_context(std::size_t model, std::uint64_t context);
  void keep_cap_renamed(std::size_t model);
  /// Returns whether this begins a pause, rather than prolonging one.
  bool hold_back(std::size_t model, Instant until, Instant now);
  void mark_down(std::size_t model, Instant until);
  void mark_out(std::size_t model, Instant until, const Error& error);

  /// True only the first time for each `topic`, so that a batch tells it once.
  [[nodiscard]] bool is_news(const std::string& topic);

 private:
  const Plan& plan_;
  std::unique_ptr<Run> for_parts_;
  mutable std::mutex mutex_;
  std::vector<Standing> standings_;
  std::vector<std::string> told_;
};

}  // namespace holdform::exchange
