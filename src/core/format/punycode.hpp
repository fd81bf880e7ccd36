// RFC 3492, for one label of a host name. "Encoded" is what follows "xn--".
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace holdform::format::punycode {

/// `encoded` has at most 63 letters, digits and hyphens. Gives UTF-8.
[[nodiscard]] std::optional<std::string> decode(std::string_view encoded);
[[nodiscard]] std::size_t encoded_size(std::string_view label);

}  // namespace holdform::format::punycode
