// Which fallbacks and second opinions get the address, key and headers that the user gave.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "provider/target.hpp"

namespace holdform::provider {

/// What holds for `model`, which follows the models in `earlier`. The user said `given` of the
/// first of all. Throws ConfigError.
[[nodiscard]] Access access_for(std::string_view model, std::span<const std::string> earlier,
                                const Access& given, const Environment& environment);

}  // namespace holdform::provider
