// Anthropic and Gemini may pause a long answer, and expect a further request for its rest. To begin
// again would pay twice and meet the same pause. So the pieces are joined into one reply, which is
// one attempt. An answer that cannot be continued counts as cut off.
#include <string>
#include <utility>

#include "exchange/state_machine.hpp"
#include "provider/wire_format.hpp"

namespace holdform::exchange {

bool Exchange::Machine::can_continue() const {
  const auto ask_for_rest = model().target.provider->wire_format.reply.ask_for_rest;
  if (receiver_->answer().mishap != provider::Mishap::resumable || ask_for_rest == nullptr ||
      receiver_->pieces() >= most_pieces) {
    return false;
  }
  std::string body = next_request().body;
  return ask_for_rest(body, model().target, receiver_->body());
}

Action Exchange::Machine::continue_answer() {
  paused_ = std::exchange(receiver_, std::nullopt);
  return send();
}

/// A request that was taken before is refused for its piece of an answer, and not for its mode.
bool Exchange::Machine::gives_up_on_rest(const provider::Failure& failure) const {
  using enum provider::FailureKind;
  return paused_ && !failure.retry &&
         (failure.kind == other || failure.kind == input_too_long ||
          failure.kind == schema_rejected || failure.kind == mode_rejected ||
          failure.kind == token_cap_rejected);
}

Action Exchange::Machine::take_paused_answer() {
  receiver_ = std::exchange(paused_, std::nullopt);
  return take_reply();
}

}  // namespace holdform::exchange
