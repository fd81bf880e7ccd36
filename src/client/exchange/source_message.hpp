// How a source reaches the model, and what stands in for one where there is none.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "holdform/source.hpp"
#include "provider/message.hpp"

namespace holdform::exchange {

/// `messages`, which may be none, with the source and its instructions at the end of the user's
/// last turn.
[[nodiscard]] std::vector<provider::Message> with_source(std::vector<provider::Message> messages,
                                                         const Source& source);

/// The text of the user's turns and of the tools' results, with a blank line between them. Throws
/// ConfigError if there is none, since no value could then be held to it.
[[nodiscard]] Source users_words(std::span<const provider::Message> messages);

}  // namespace holdform::exchange
