#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "diagnose/arbiter.hpp"
#include "holdform/holdform.h"

namespace holdform::c {

/// See holdform_verdict_has_short_numbers.
[[nodiscard]] bool has_short_numbers(json::Value value);

/// A holdform_arbiter as the engine calls it. `review` throws ArbiterError.
class HostArbiter final : public diagnosis::Arbiter {
 public:
  HostArbiter(holdform_arbiter callback, void* context, std::optional<Schema> envelope = {})
      : callback_(callback), context_(context), envelope_(std::move(envelope)) {}

  void begin() override {}
  [[nodiscard]] std::span<const diagnosis::Objection> review(json::Value value,
                                                             std::string_view json) override;
  [[nodiscard]] std::optional<Schema> envelope() const override { return envelope_; }

 private:
  holdform_arbiter callback_;
  void* context_;
  std::optional<Schema> envelope_;
  std::vector<diagnosis::Objection> objections_;
};

}  // namespace holdform::c
