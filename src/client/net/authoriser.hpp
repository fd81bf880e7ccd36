// Gets requests their keys, for a host whose only source of new keys is a command.
#pragma once

#include <cstdint>
#include <list>
#include <string_view>

#include "net/key_command.hpp"
#include "provider/authorisation.hpp"

namespace holdform::net {

class Authoriser {
 public:
  enum class Status : std::uint8_t {
    ready,
    waiting,  // Ask again once `poll` is true.
    failed,   // See Authorisation::failure.
  };

  [[nodiscard]] Status authorise(provider::Authorisation& authorisation, provider::Request& request,
                                 std::string_view method = "POST");
  /// Never waits. Returns whether a command has ended.
  [[nodiscard]] bool poll();

 private:
  std::list<KeyCommand> commands_;
};

}  // namespace holdform::net
