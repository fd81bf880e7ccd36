// Where the requests for one model go, and which keys may go there.
#pragma once

#include <string_view>
#include <vector>

#include "provider/base_url.hpp"
#include "provider/target.hpp"
#include "provider/wire_format.hpp"

namespace holdform::provider {

struct Address {
  /// Without headers. Its secrets are those that the URL holds.
  Target target;
  /// The first that is set counts.
  std::vector<KeyVariable> key_variables;
  /// For a key that is no bearer token.
  KeyHeader key_header;
  /// False for a server that may need no key, and says so itself if it does.
  bool needs_key = false;
};

/// For "PROVIDER/NAME". Throws ConfigError.
[[nodiscard]] Address find_address(std::string_view model, const Access& access,
                                   const Environment& environment);

}  // namespace holdform::provider
