// What the machine does about a key that has to be renewed. provider/authorisation.hpp decides.
#include <utility>

#include "exchange/state_machine.hpp"

namespace holdform::exchange {

Action Exchange::Machine::sending(provider::Request request) {
  if (model().target.credentials && !turn_.authorisation) {
    turn_.authorisation = std::make_shared<provider::Authorisation>(model().target);
  }
  return Send{std::move(request), turn_.authorisation};
}

std::optional<Action> Exchange::Machine::attend_to_key(const provider::Failure* failure) {
  if (!turn_.authorisation) return std::nullopt;
  if (const auto& unsent = turn_.authorisation->failure()) {
    const bool may_retry =
        unsent->may_pass && turn_.transport_retries < plan.options().max_transport_retries;
    return handle({provider::FailureKind::bad_key, may_retry, unsent->message});
  }
  const std::string_view words = failure != nullptr ? failure->message : std::string_view();
  if (!turn_.authorisation->calls_for_resending(receiver_->head().status, words)) {
    return std::nullopt;
  }
  return proceed();
}

}  // namespace holdform::exchange
