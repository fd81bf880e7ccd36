// A model that the host calls itself, with a request of its own that holdform never sees. That is
// how middleware in another SDK works. The exchange only says what a retry adds to that request:
//
//   {"max_tokens": 16384,
//    "turns": [{"role": "assistant", "reply": 0},
//              {"role": "user", "results": [{"id": "c1", "text": "..."}]},
//              {"role": "user", "text": "..."}]}
//
// The turns begin with those of the prompt. "reply" stands for the whole of the host's reply of
// that number, so its reasoning and signatures never pass through here. A reply is told as:
//
//   {"number": 0, "id": "...", "model": "...", "text": "...",
//    "calls": [{"id": "c1", "name": "weather", "input": "{\"city\": \"Oslo\"}"}],
//    "finish_reason": "end_turn", "finish": "stop", "usage": {"input_tokens": 12}}
//
// "finish_reason" is the provider's word, and "finish" is what the host made of the whole reply.
#pragma once

#include <string_view>

#include "provider/target.hpp"

namespace holdform::provider {

/// `model` is "PROVIDER/NAME" with any provider, and serves only as a label. Throws ConfigError.
[[nodiscard]] Target relay_target(std::string_view model);

}  // namespace holdform::provider
