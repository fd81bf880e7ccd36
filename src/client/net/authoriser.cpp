#include "net/authoriser.hpp"

#include <utility>
#include <variant>

namespace holdform::net {

Authoriser::Status Authoriser::authorise(provider::Authorisation& authorisation,
                                         provider::Request& request, std::string_view method) {
  provider::Authorisation::Step step = authorisation.apply(request, method, unix_time());
  if (std::holds_alternative<provider::Authorisation::Ready>(step)) return Status::ready;
  if (std::holds_alternative<provider::Credentials::Failed>(step)) return Status::failed;
  if (auto* renewal = std::get_if<provider::Renewal>(&step)) {
    commands_.emplace_back(std::move(*renewal));
  }
  return Status::waiting;
}

bool Authoriser::poll() {
  return commands_.remove_if([](KeyCommand& command) { return command.poll(); }) > 0;
}

}  // namespace holdform::net
