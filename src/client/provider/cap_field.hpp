// Chat Completions has two names for the token cap. OpenAI's reasoning models refuse the old one,
// some other services refuse the new one, and a gateway's address does not say which is behind it.
#pragma once

#include <string_view>

#include "provider/providers.hpp"

namespace holdform::provider {

/// The name in the row, or the other one.
[[nodiscard]] std::string_view chat_cap_field(const Provider& provider, bool is_renamed);

/// Whether an error's message objects to the name in the row, and not to the size of the cap.
[[nodiscard]] bool refuses_cap_field(const Provider& provider, std::string_view message);

}  // namespace holdform::provider
