// A host::Call as a dialogue in JSON: one event in, and one action out, with whatever happened
// meanwhile. Keys that change and pending reviews become actions too, so the host never has to do
// anything inside a callback that it can only do asynchronously.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "c/arbiter.hpp"
#include "c/boundary.hpp"
#include "c/client_signing.hpp"
#include "c/options.hpp"
#include "exchange/item_stream.hpp"
#include "host/call.hpp"
#include "json/writer.hpp"

namespace holdform::c {

/// In a call, a callback that gives no answer is asked again later.
class PatientArbiter final : public diagnosis::Arbiter {
 public:
  PatientArbiter(holdform_arbiter callback, void* context, std::optional<Schema> envelope);

  void begin() override {}
  [[nodiscard]] std::span<const diagnosis::Objection> review(json::Value value,
                                                             std::string_view json) override;
  [[nodiscard]] std::optional<Schema> envelope() const override { return host_.envelope(); }

 private:
  holdform_arbiter callback_;
  void* context_;
  HostArbiter host_;
};

}  // namespace holdform::c

struct holdform_call final : holdform::c::Object {
 public:
  /// `arbiter` may be null. Throws ConfigError.
  holdform_call(std::shared_ptr<holdform::host::SessionPlan> plan,
                holdform::exchange::Prompt prompt,
                std::unique_ptr<holdform::c::PatientArbiter> arbiter, std::uint64_t seed,
                bool gives_items);

  [[nodiscard]] std::string advance(const char* event, std::string_view bytes);
  [[nodiscard]] const holdform::host::Call& call() const { return call_; }

 private:
  using Writer = holdform::json::Writer;

  /// The request of one exchange, until it has been handed to the host.
  struct Unsent {
    holdform::c::Signing signing;
    std::optional<holdform::provider::Renewal> renewal;
  };

  void begin_turn(Writer& out);
  void take(Writer& out, std::size_t exchange, const holdform::exchange::Event& event);
  void give(Writer& out, std::size_t exchange, holdform::exchange::Action action);
  void authorise(Writer& out, std::size_t exchange);
  void take_key(Writer& out, std::size_t exchange, const holdform::c::Options& event);
  void cancel(Writer& out, std::size_t exchange);
  void give_partial(Writer& out, std::size_t exchange);
  void give_item(Writer& out);
  void write_news(Writer& out);
  [[nodiscard]] Unsent& unsent(std::size_t exchange);

  std::unique_ptr<holdform::c::PatientArbiter> arbiter_;
  holdform::host::Call call_;
  std::optional<holdform::exchange::ItemStream> items_;
  std::map<std::size_t, Unsent> unsent_;
  std::size_t answers_told_ = 0;
  /// Those of the event that is being handled.
  holdform::exchange::Instant now_{};
  std::int64_t unix_time_ = 0;
};
