// Some servers take images for a model that cannot see, and drop them. The model then invents what
// they show. So an answer about images is held back while the server is asked about the model.
#include <algorithm>
#include <utility>

#include "exchange/state_machine.hpp"
#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"

namespace holdform::exchange {

bool Exchange::Machine::must_check_vision() const {
  return model().target.provider->wire_format.vision.request != nullptr && !turn_.checked_vision &&
         !std::ranges::all_of(prompt.messages, provider::is_only_text);
}

Action Exchange::Machine::check_vision() {
  const provider::WireFormat& format = model().target.provider->wire_format;
  held_reply_ = std::exchange(receiver_, ReplyReceiver(format, false));
  stream_watcher_.reset();
  phase_ = Phase::receiving;
  return sending(format.vision.request(model().target));
}

Action Exchange::Machine::take_vision(const Fault* fault) {
  // The reply is no answer, so it always closes as a failure. A proxy may not pass it on at all.
  static_cast<void>(receiver_->close(fault));
  const bool is_blind = model().target.provider->wire_format.vision.is_blind(receiver_->body());
  receiver_ = std::exchange(held_reply_, std::nullopt);
  turn_.checked_vision = true;
  if (!is_blind) return take_reply();
  return give_up_on_model(
      Error{.kind = Error::Kind::bad_request,
            .message = model().target.label() + ": this model cannot see images",
            .model = model().target.label()});
}

}  // namespace holdform::exchange
